// Lets one header compile as C for the host and as HIP or CUDA for a device.
#pragma once

#if defined(__HIP__) || defined(__CUDACC__)
#define POINTWISE static inline __attribute__((host, device, always_inline))
// Sanitized and unoptimised builds would take many times as long over kernels that are all inlined.
#elif defined(__SANITIZE_ADDRESS__) || !defined(__OPTIMIZE__)
#define POINTWISE static inline
#else
#define POINTWISE static inline __attribute__((always_inline))
#endif

#if defined(__clang__) || defined(__CUDA_ARCH__)
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#elif defined(__CUDACC__) || defined(__SANITIZE_ADDRESS__)
#define UNROLL
#define ROLLED

#else
#define UNROLL _Pragma("GCC unroll 16")
#define ROLLED _Pragma("GCC unroll 1")
#endif

// For a loop that AMD's compiler would unroll into more registers than there are.
#ifdef __HIP__
#define ROLLED_ON_AMD ROLLED
#else
#define ROLLED_ON_AMD UNROLL
#endif

#ifdef __cplusplus
#define C_LINKAGE extern "C"
#else
#define C_LINKAGE extern
#endif

#define QUOTED(name) #name
#define TEXT_OF(macro) QUOTED(macro)
#define PASTED(a, b) a##b
#define JOINED(a, b) PASTED(a, b)
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

POINTWISE int min_int(int a, int b) { return a < b ? a : b; }
POINTWISE int max_int(int a, int b) { return a > b ? a : b; }
POINTWISE double larger(double a, double b) { return a > b ? a : b; }
POINTWISE int ceil_div(int a, int b) { return (a + b - 1) / b; }
