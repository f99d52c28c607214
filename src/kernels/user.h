// What a user's kernel builds on. docs/own-kernel.md is the guide.
//
// The build compiles each file there as C, for the CPU, and in a GPU build once more as HIP or
// CUDA, with ON_GPU defined.
#pragma once

#include "kernels/registry.h"
#include "stencil/classic.h"

#ifdef __cplusplus
#define ON_GPU
#include "kernels/gpu/primitives.h"
#define USER_KERNEL_LIST(name) KERNEL_LIST(user_gpu_##name)
#define USER_STAGE_NAME(name) "sw4ck_" #name
#define USER_BACK_END(...) .on_gpu = true, .shape = {__VA_ARGS__}
#else
#define USER_KERNEL_LIST(name) KERNEL_LIST(user_cpu_##name)
#define USER_STAGE_NAME(name) #name
#define USER_BACK_END(...) .instructions = "scalar"
#endif

// Registers a variant of one stage. On a GPU its kernel must be named sw4ck_NAME, and the last
// arguments are the fields of its Shape, in order.
#define REGISTER_KERNEL(name, launch, ...)                                                         \
  USER_KERNEL_LIST(name) {                                                                         \
    static const Kernel list[2] = {                                                                \
        {.variant = #name,                                                                         \
         USER_BACK_END(__VA_ARGS__),                                                               \
         .stage_count = 1,                                                                         \
         .stages = {{USER_STAGE_NAME(name), ALL_PLANES, ALL_COMPONENTS, launch, NULL}}}};          \
    return list;                                                                                   \
  }
