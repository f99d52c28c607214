// A kernel as unpack.py lists it, and its launch.
#pragma once

#include "instruction.h"

struct Extent {
  u32 x, y, z;
  u64 count() const { return (u64)x * y * z; }
};

class Kernel {
public:
  Kernel(const std::string &name, const std::string &listing);

  // False if the device cannot take such a launch.
  bool launch(Extent grid, Extent block, size_t dynamic_lds, void **values) const;

private:
  struct Argument {
    std::string kind;
    u32 offset, size;
  };
  void resolve_branches();
  char *pack_arguments(Extent grid, Extent block, size_t dynamic_lds, void **values) const;
  void start_wave(Wave &wave, const std::vector<u32> &scalars, Extent block) const;
  void run_block(std::vector<Wave> &waves, Lds &lds, bool backwards) const;

  std::string name;
  // See "Kernel Descriptor" in LLVM's AMDGPUUsage.
  u32 lds_bytes = 0, scratch_bytes = 0, rsrc2 = 0, properties = 0;
  u32 argument_bytes = 0, most_threads = 0;
  bool packs_thread_index = false;
  std::vector<Argument> arguments;
  std::vector<Instruction> code;
};

enum { LDS_BYTES = 64 << 10 };
