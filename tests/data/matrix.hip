// Its AGPRs are the operands of a matrix instruction.
typedef float Sums __attribute__((ext_vector_type(16)));

extern "C" __attribute__((global)) void matrix(Sums *sums, float a, float b) {
#ifdef __HIP_DEVICE_COMPILE__
  Sums *own = sums + __builtin_amdgcn_workitem_id_x();
  *own = __builtin_amdgcn_mfma_f32_16x16x1f32(a, b, *own, 0, 0, 0);
#endif
}
