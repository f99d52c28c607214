#include "kernels/cpu/widths.h"

extern const CpuLoops sw4ck_cpu_loops_2, sw4ck_cpu_loops_4, sw4ck_cpu_loops_8;

const char *sw4ck_width_obstacle(int lanes) {
  bool present = lanes <= 2;
#ifdef __x86_64__
  if (lanes == 4) present = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (lanes == 8) present = __builtin_cpu_supports("avx512f");
#endif
  return present ? NULL : "this processor lacks its instructions";
}

const CpuLoops *sw4ck_cpu_loops(void) {
#ifdef __x86_64__
  if (!sw4ck_width_obstacle(8)) return &sw4ck_cpu_loops_8;
  if (!sw4ck_width_obstacle(4)) return &sw4ck_cpu_loops_4;
#endif
  return &sw4ck_cpu_loops_2;
}
