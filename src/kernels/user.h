// What a user's kernel builds on. docs/own-kernel.md is the guide.
// The build defines ON_GPU where it compiles a file as HIP or CUDA.
#pragma once

#include "kernels/registry.h"
#include "kernels/sw4_arguments.h"
#include "stencil/classic.h"

#ifdef ON_GPU
#include "kernels/gpu/primitives.h"
#define USER_KERNEL_LIST(name) KERNEL_LIST(user_gpu_##name)
#define USER_STAGE_NAME(name) "sw4ck_" #name
#define USER_BACK_END(...) .on_gpu = true, .shape = {__VA_ARGS__}
#else
#define USER_KERNEL_LIST(name) KERNEL_LIST(user_cpu_##name)
#define USER_STAGE_NAME(name) #name
#define USER_BACK_END(...) .instructions = "scalar"
#endif

// One launch: the function that queues it, and the name of its kernel, with any template arguments.
// A function's name that has a comma goes in parentheses.
#define LAUNCH(function, ...) {#__VA_ARGS__, ALL_PLANES, ALL_COMPONENTS, function, NULL}

// The values of kernel.tile and kernel.min_blocks that choose a version, and its block's threads.
#define BLOCKS(width_, height_, threads_, min_blocks_)                                             \
  USER_BACK_END(.width = (width_), .height = (height_), .threads = (threads_),                     \
                .min_blocks = (min_blocks_))

// One version of a variant, with up to MOST_STAGES launches. Those of an SW4_VERSION find SW4's own
// arguments in application->sw4.
#define VERSION(name, blocks, ...) {.variant = #name, blocks, USER_STAGES(__VA_ARGS__)}
#define SW4_VERSION(name, blocks, ...)                                                             \
  {.variant = #name, blocks, .takes_sw4_arguments = true, USER_STAGES(__VA_ARGS__)}
#define USER_STAGES(...) .stage_count = STAGES_AMONG(__VA_ARGS__), .stages = {__VA_ARGS__}
#ifdef __cplusplus
#include <initializer_list>
#define STAGES_AMONG(...) (int)std::initializer_list<Stage>{__VA_ARGS__}.size()
#else
#define STAGES_AMONG(...) (int)(sizeof((Stage[]){__VA_ARGS__}) / sizeof(Stage))
#endif

// The first is the one that runs where nothing is tuned.
#define REGISTER_VERSIONS(name, ...)                                                               \
  USER_KERNEL_LIST(name) {                                                                         \
    static const Kernel list[] = {__VA_ARGS__, {}};                                                \
    return list;                                                                                   \
  }

// The arguments of SW4's curvilinear4sg_ci, in its order.
#define SW4_ARGUMENTS(application) SW4_MEMBERS((application)->sw4)
#define SW4_MEMBERS(a)                                                                             \
  (a)->ifirst, (a)->ilast, (a)->jfirst, (a)->jlast, (a)->kfirst, (a)->klast, (a)->u, (a)->mu,      \
      (a)->lambda, (a)->met, (a)->jac, (a)->lu, (a)->onesided, (a)->acof, (a)->bope, (a)->ghcof,   \
      (a)->acof_no_gp, (a)->ghcof_no_gp, (a)->strx, (a)->stry, (a)->nk, (a)->op

// Registers a variant of one version and one launch. On a GPU its kernel must be named sw4ck_NAME,
// and the last arguments are the fields of its Shape, in order.
#define REGISTER_KERNEL(name, launch, ...)                                                         \
  USER_KERNEL_LIST(name) {                                                                         \
    static const Kernel list[2] = {                                                                \
        {.variant = #name,                                                                         \
         USER_BACK_END(__VA_ARGS__),                                                               \
         .stage_count = 1,                                                                         \
         .stages = {{USER_STAGE_NAME(name), ALL_PLANES, ALL_COMPONENTS, launch, NULL}}}};          \
    return list;                                                                                   \
  }
