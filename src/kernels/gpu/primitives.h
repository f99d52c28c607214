// Everything in the kernels that is particular to one vendor's chips, each with a portable form.
#pragma once

#include "base/portable.h"
#include "kernels/gpu/runtime.h"
#include <stdint.h>

#define DEVICE __device__ __forceinline__
#define INLINED_LAMBDA __attribute__((always_inline))

// Closure tables travel as kernel arguments, which are read through the constant cache and need
// no device memory. Both fit only where arguments may pass 4 KB; elsewhere each side is a launch.
constexpr int sides_per_launch([[maybe_unused]] bool reads_from_shared) {
#if defined(__CUDACC__) && CUDART_VERSION >= 12010
  return 2;
#elif defined(GPU_EMULATED)
  return reads_from_shared ? 2 : 1; // so that tests run both ways
#else
  return 1;
#endif
}

// Of the shared memory that a block can have on the chip that is being compiled for.
#if defined(__gfx950__)
constexpr size_t MOST_SHARED_BYTES = 160 << 10;
#elif defined(__HIP_DEVICE_COMPILE__)
constexpr size_t MOST_SHARED_BYTES = 64 << 10;
#else
constexpr size_t MOST_SHARED_BYTES = 227 << 10; // NVIDIA's largest; a device with less refuses it
#endif

// Lets a kernel take the address of its argument without copying it.
#if defined(__CUDACC__) && CUDART_VERSION >= 11070
#define IN_PLACE __grid_constant__
#else
#define IN_PLACE
#endif

// HIP's second launch bound counts wavefronts a SIMD, CUDA's blocks a multiprocessor. An AMD
// compute unit has four SIMDs, so for blocks of 256 threads the two agree.
#ifdef __HIP__
#define BOUNDS(threads, blocks) __launch_bounds__(threads, ((threads) * (blocks) + 255) / 256)
#else
#define BOUNDS(threads, blocks) __launch_bounds__(threads, blocks)
#endif

static inline hipError_t allow_shared_bytes(const void *kernel, int bytes) {
#ifdef __CUDACC__
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
#else
  (void)kernel;
  (void)bytes;
  return hipSuccess;
#endif
}

#ifndef GPU_EMULATED
DEVICE void *shared_memory() {
  extern __shared__ __attribute__((aligned(128))) double dynamic_shared[];
  return dynamic_shared;
}

#ifdef __CUDACC__
DEVICE unsigned shared_address(const void *pointer) { return __cvta_generic_to_shared(pointer); }
#endif

// Starts a copy from global to shared memory, which the same thread's await_copies() completes.
DEVICE void copy_async(double *to, const double *from) {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.ca.shared.global [%0], [%1], 8;" ::"r"(shared_address(to)), "l"(from));
#else
  *to = *from;
#endif
}

DEVICE void await_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}
#endif

// Whether the L2 cache can add to a double safely, on any kind of memory.
#ifdef __CUDACC__
constexpr bool CACHE_CAN_ADD = true;
#else
constexpr bool CACHE_CAN_ADD = false;
#endif

// For a condition that AMD's compiler must not join with an earlier one. It would run the two as an
// if and an else, and keep what the else needs in registers all through the if.
DEVICE int opaque(int value) {
#ifdef __HIP_DEVICE_COMPILE__
  return __builtin_amdgcn_readfirstlane(value);
#else
  return value;
#endif
}

DEVICE ptrdiff_t opaque(ptrdiff_t value) {
  return (ptrdiff_t)((unsigned)opaque((int)value) | (uint64_t)opaque((int)(value >> 32)) << 32);
}

// A pointer to global memory that all threads share. Told so, AMD's compiler uses global loads; the
// flat ones that it would otherwise fall back on can only be awaited all at once.
template <class Value> DEVICE Value *in_global(Value *pointer) {
#ifdef __HIP_DEVICE_COMPILE__

  return (Value *)(__attribute__((address_space(1))) Value *)opaque((ptrdiff_t)pointer);
#else
  return pointer;
#endif
}

// The same for a pointer among the kernel's arguments, which the compiler may then load again
// rather than spill.
template <class Value> DEVICE Value *argument_in_global(Value *const &pointer) {
#ifdef __HIP_DEVICE_COMPILE__
  typedef __attribute__((address_space(1))) Value *__attribute__((may_alias)) Global;
  return (Value *)*(const Global *)(const void *)&pointer;
#else
  return pointer;
#endif
}

// A kernel's only argument, where the launch put it. AMD's compiler copies an argument to scratch
// if it has more than some 300 uses.
template <class Value> DEVICE const Value &uncopied(const Value &argument) {
#ifdef __HIP_DEVICE_COMPILE__
  return *(const Value *)(const void *)__builtin_amdgcn_kernarg_segment_ptr();
#else
  return argument; // NOLINT(bugprone-return-const-ref-from-parameter): it outlives the kernel
#endif
}

// For an index that all threads share, and bytes that are the thread's own.
template <class Value> DEVICE Value *address_in(Value *array, ptrdiff_t index, unsigned bytes) {
  return (Value *)((char *)in_global(array + index) + bytes);
}

DEVICE void prefetch(const double *address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#else
  (void)address;
#endif
}

// The tables overflow the small cache through which NVIDIA's chips read arguments, so blocks take
// a copy. AMD's scalar cache holds them, and feeds them in without using vector registers.
#ifdef __CUDACC__
constexpr bool TABLES_MISS_THE_CACHE = true;
#else
constexpr bool TABLES_MISS_THE_CACHE = false;
#endif

// The threads of a block copy a kernel argument together.
template <int THREADS, class Value> DEVICE void copy_argument(Value *to, const Value *argument) {
  constexpr int COUNT = sizeof(Value) / sizeof(double), ROUNDS = (COUNT + THREADS - 1) / THREADS;
  const double *from = (const double *)argument;
#ifdef __CUDA_ARCH__
  asm("" : "+l"(from)); // hides that this is constant memory, which serves one thread at a time
#endif
  double values[ROUNDS];
  UNROLL
  for (int n = 0; n < ROUNDS; n++) values[n] = from[min_int(n * THREADS + threadIdx.x, COUNT - 1)];
  UNROLL
  for (int n = 0; n < ROUNDS; n++)
    if (n * THREADS + threadIdx.x < COUNT) ((double *)to)[n * THREADS + threadIdx.x] = values[n];
}

// A number that all threads of a warp share, in the form that lets the compiler know so.
DEVICE int warp_uniform(int value) {
#ifdef __CUDA_ARCH__
  return __shfl_sync(~0u, value, 0);
#else
  return value;
#endif
}

// The same memory, from all threads of a warp. On Hopper its address comes from a special register,
// which is slow, and which nvcc would read again in every step.
DEVICE void *held_address(void *shared) {
#if __CUDA_ARCH__ >= 900
  return __cvta_shared_to_generic(warp_uniform(shared_address(shared)));
#else
  return shared;
#endif
}

// AMD's compiler moves loads early, arithmetic late and addresses out of loops until it runs out of
// registers. settle() makes it finish a value here, and assume nothing of it afterwards.
template <class Number> DEVICE void settle(Number &value) {
#ifdef __HIP_DEVICE_COMPILE__
  asm volatile("" : "+v"(value));
#else
  (void)value;
#endif
}

// The same for an address between two loads. After a page fault (XNACK), a run of loads is
// replayed, so none may overwrite another's address. LLVM ends such a run with an s_nop, but takes
// even an empty asm for that end, so this one must be a real instruction.
DEVICE void settle_address(unsigned &address) {
#ifdef __HIP_DEVICE_COMPILE__
  asm volatile("s_nop 0" : "+v"(address));
#else
  (void)address;
#endif
}

// nvcc would move the loads before this point down to their use, where each is a wait of its own.
DEVICE void issue_loads() {
#ifdef __CUDA_ARCH__
  __syncwarp();
#endif
}

// A barrier that orders shared memory alone. Before __syncthreads(), the compiler for GFX9 would
// also wait for every load from global memory. On gfx906 and gfx908 a debugger's watchpoints need
// that wait, so they may fire late in these kernels.
DEVICE void shared_memory_barrier() {
#if defined(__HIP_DEVICE_COMPILE__) && defined(__GFX9__)
  asm volatile("s_waitcnt lgkmcnt(0)\n\ts_barrier" ::: "memory");
#else
  __syncthreads();
#endif
}

// No instruction moves across this point, on AMD.
DEVICE void end_of_part() {
#if defined(__HIP_DEVICE_COMPILE__) && __clang_major__ >= 15
  __builtin_amdgcn_sched_barrier(0);
#endif
}

// Keeps the compiler from merging branches that differ only in their registers, which would take
// a move for each of those.
template <int NUMBER> DEVICE void end_of_branch() {
#if defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__)
  asm volatile("// %0" ::"n"(NUMBER));
#endif
}
