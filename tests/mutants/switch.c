// Reads FAULT="number i j k", and plants the faults that are outside the kernels. The linker sends
// calls of each function here (--wrap).
#include "switch.h"
#include "bench/probes/kernels.h"
#include "domain/halo.h"
#include "domain/ranks.h"
#include <stdio.h>
#include <stdlib.h>

int fault, fault_at[3];

__attribute__((constructor)) static void read_fault(void) {
  const char *text = getenv("FAULT");
  if (text && sscanf(text, "%d %d %d %d", &fault, fault_at, fault_at + 1, fault_at + 2) != 4)
    abort();
}

// NOLINTBEGIN(bugprone-reserved-identifier)
void __real_halo_receive(Halo *halo, double *field);
void __wrap_halo_receive(Halo *halo, double *field) {
  __real_halo_receive(halo, field);
  const Operands *op = halo_operands(halo);
  if (fault == NO_EXCHANGE) halo_poison(halo, field);
  if (fault == HALO_CORNER && ranks.rank == 0)
    field[offset_of(op, op->nx + 1, -2, fault_at[2])] =
        field[offset_of(op, op->nx, -2, fault_at[2])];
  if (fault == HALO_POINT && ranks.rank == 0)
    field[offset_of(op, fault_at[0], -2, fault_at[2])] += 1e-6;
}

void __real_probe_on_cpu(ProbeKernel kernel, ProbeArrays arrays);
void __wrap_probe_on_cpu(ProbeKernel kernel, ProbeArrays arrays) {
  if (fault == SHORT_PROBE && kernel == COPY_VECTOR) arrays.n--;
  __real_probe_on_cpu(kernel, arrays);
}

void __real_sw4ck_import_closure(Closure *closure, const sw4ck_closure *tables);
void __wrap_sw4ck_import_closure(Closure *closure, const sw4ck_closure *tables) {
  __real_sw4ck_import_closure(closure, tables);
  if (fault == IMPORT_ORDER) closure->second[2][1][3] = closure->second[3][1][2];
}
// NOLINTEND(bugprone-reserved-identifier)
