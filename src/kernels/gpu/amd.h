// What is particular to AMD's chips. Their compiler moves loads early, arithmetic late and
// addresses out of loops until it runs out of registers, so most of this holds it back.
#pragma once

#include "kernels/gpu/runtime.h"

#ifdef __HIP_DEVICE_COMPILE__
#define ON_AMD(code, elsewhere) code
#else
#define ON_AMD(code, elsewhere) elsewhere
#endif
#define IN_GLOBAL_MEMORY ON_AMD(__attribute__((address_space(1))), )

// Of a block, on the chip that is being compiled for. An NVIDIA chip with less refuses the kernel.
#ifdef __gfx950__
constexpr size_t MOST_SHARED_BYTES = 160 << 10;
#else
constexpr size_t MOST_SHARED_BYTES = ON_AMD(64, 227) << 10;
#endif

// HIP's second launch bound counts wavefronts a SIMD, and CUDA's blocks a multiprocessor. A compute
// unit has four SIMDs, so for blocks of 256 threads the two agree.
#ifdef __HIP__
#define BOUNDS(threads, blocks) __launch_bounds__(threads, ((threads) * (blocks) + 255) / 256)
#else
#define BOUNDS(threads, blocks) __launch_bounds__(threads, blocks)
#endif

// The value is computed into a VGPR by this point, and the compiler assumes nothing of it after.
// For a loaded value, this is where s_waitcnt goes.
template <class Number, class... More> DEVICE void pin_register(Number &value, More &...more) {
  ON_AMD(asm volatile("" : "+v"(value)), (void)value);
  if constexpr (sizeof...(more) > 0) pin_register(more...);
}

// The same for an address between two loads. After a page fault (XNACK) a run of loads is replayed,
// so none may overwrite another's address. LLVM ends such a run with an s_nop, but takes even an
// empty asm for that end, so this one must be a real instruction.
DEVICE void pin_address(unsigned &address) {
  ON_AMD(asm volatile("s_nop 0" : "+v"(address)), (void)address);
}

// No instruction moves across this point.
DEVICE void schedule_barrier() { ON_AMD(__builtin_amdgcn_sched_barrier(0), ); }

// Ends a part of a kernel, whose results are these vectors.
template <class... Vecs> DEVICE void pin_and_fence(Vecs &...results) {
  (pin_register(results.x, results.y, results.z), ...);
  schedule_barrier();
}

// Moves a value that all lanes share to an SGPR. The compiler then cannot join a test of it with an
// earlier one into an if and an else, and keep what the else needs in registers all through the if.
DEVICE int wave_uniform(int value) { return ON_AMD(__builtin_amdgcn_readfirstlane(value), value); }
DEVICE ptrdiff_t wave_uniform(ptrdiff_t value) {
  return (ptrdiff_t)((unsigned)wave_uniform((int)value) | (uint64_t)wave_uniform((int)(value >> 32))
                                                              << 32);
}

// A pointer to global memory that all lanes share. Told so, the compiler uses global loads, which
// s_waitcnt can count off one by one; flat loads can only be awaited all at once.
template <class Value> DEVICE Value *in_global(Value *pointer) {
  return ON_AMD((Value *)(IN_GLOBAL_MEMORY Value *)wave_uniform((ptrdiff_t)pointer), pointer);
}

// The same for memory that no kernel changes while this one runs, which scalar loads can then read.
template <class Value> DEVICE const Value *in_constant_memory(const Value *pointer) {
  return ON_AMD((const Value *)(const __attribute__((address_space(4)))
                                Value *)wave_uniform((ptrdiff_t)pointer),
                pointer);
}

// The same for a pointer among the kernel's arguments, which the compiler may load again and not
// spill.
template <class Value> DEVICE Value *argument_in_global(Value *const &pointer) {
  typedef IN_GLOBAL_MEMORY Value *__attribute__((may_alias)) Global [[maybe_unused]];
  return ON_AMD((Value *)*(const Global *)(const void *)&pointer, pointer);
}

// For an index that all lanes share, and bytes that are the lane's own.
template <class Value> DEVICE Value *address_in(Value *array, ptrdiff_t index, unsigned bytes) {
  return (Value *)((char *)in_global(array + index) + bytes);
}

// A kernel's only argument, where the launch put it. The compiler copies an argument to scratch if
// it has more than some 300 uses.
template <class Value> DEVICE const Value *uncopied([[maybe_unused]] const Value *argument) {
  return ON_AMD((const Value *)(const void *)__builtin_amdgcn_kernarg_segment_ptr(), argument);
}

// A barrier that orders LDS alone. Before __syncthreads(), the compiler for GFX9 also waits for
// every global load. A debugger's watchpoints need that wait on gfx906 and gfx908, so they may fire
// late.
DEVICE void shared_memory_barrier() {
#if defined(__HIP_DEVICE_COMPILE__) && defined(__GFX9__)
  asm volatile("s_waitcnt lgkmcnt(0)\n\ts_barrier" ::: "memory");
#else
  __syncthreads();
#endif
}
