// What clang's host stubs call, for kernels that are compiled without HIP's headers.
struct dim3 {
  unsigned x, y, z;
};
extern "C" int hipSetupArgument(const void *argument, unsigned long size, unsigned long offset);
extern "C" int hipLaunchByPtr(const void *kernel);
