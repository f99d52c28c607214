// Plants the fault that FAULT names in the test build of the program, to show that verification
// finds it. The linker sends calls of each function here (--wrap).
#include "bench/probes/kernels.h"
#include "domain/halo.h"
#include "kernels/cpu/kernels.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char compiler_log[] = "";

// NOLINTBEGIN(bugprone-reserved-identifier)
const CpuKernels *__real_sw4ck_cpu_kernels(int index);
void __real_probe_on_cpu(ProbeKernel kernel, ProbeArrays arrays);

static bool planted(const char *fault) {
  const char *chosen = getenv("FAULT");
  return chosen && strcmp(chosen, fault) == 0;
}

static bool faulty_fused(const Application *application) {
  Closure closures[] = {application->closures[TOP], application->closures[BOTTOM]};
  Application changed = *application;
  changed.closures = closures;
  if (planted("coefficient")) closures[BOTTOM].second[3][2][4] *= 1 + 1e-6;
  if (planted("nothing")) return true;
  bool done = __real_sw4ck_cpu_kernels(0)->fused(&changed);
  if (planted("nan")) changed.op->lu[offset_of(changed.op, 30, 4, 3)] = NAN;
  return done;
}

const CpuKernels *__wrap_sw4ck_cpu_kernels(int index) {
  static CpuKernels faulty;
  if (index > 0) return __real_sw4ck_cpu_kernels(index);
  faulty = *__real_sw4ck_cpu_kernels(0);
  faulty.fused = faulty_fused;
  return &faulty;
}

void __real_halo_receive(Halo *halo, double *field);
void __wrap_halo_receive(Halo *halo, double *field) {
  __real_halo_receive(halo, field);
  if (planted("no_exchange")) halo_poison(halo, field);
}

void __wrap_probe_on_cpu(ProbeKernel kernel, ProbeArrays arrays) {
  if (planted("probe") && kernel == COPY_VECTOR) arrays.n--;
  __real_probe_on_cpu(kernel, arrays);
}
// NOLINTEND(bugprone-reserved-identifier)
