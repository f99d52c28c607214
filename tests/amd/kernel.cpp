#include "kernel.h"
#include "memory.h"
#include "wave.h"
#include <algorithm>
#include <fstream>

static const Actions &all_actions() {
  static Actions actions;
  if (!actions.empty()) return actions;
  define_scalar_actions(actions);
  define_vector_actions(actions);
  define_memory_actions(actions);
  return actions;
}

Kernel::Kernel(const std::string &name, const std::string &listing) : name(name) {
  std::ifstream file(listing);
  size_t count = 0;
  file >> lds_bytes >> scratch_bytes >> rsrc2 >> properties >> argument_bytes >> most_threads >>
      packs_thread_index >> count;
  if (!file) stop("the program has no code for " + name + " on this architecture");
  arguments.resize(count);
  for (Argument &a : arguments) file >> a.kind >> a.offset >> a.size;
  for (std::string line; getline(file, line);)
    if (line[0] == '\t' && line.find("//") != std::string::npos)
      code.push_back(parse_instruction(line, all_actions()));
  resolve_branches();
}

void Kernel::resolve_branches() {
  for (Instruction &i : code) {
    if (!i.action || i.name.find("branch") == std::string::npos) continue;
    u64 address = i.address + 4 + 4L * (int16_t)i.operands[0].integer;
    auto is_before = [&](const Instruction &other) { return other.address < address; };
    i.target = (int)(std::partition_point(code.begin(), code.end(), is_before) - code.begin());
  }
}

char *Kernel::pack_arguments(Extent grid, Extent block, size_t dynamic_lds, void **values) const {
  const std::map<std::string, u64> hidden = {
      {"hidden_block_count_x", grid.x}, {"hidden_block_count_y", grid.y},
      {"hidden_block_count_z", grid.z}, {"hidden_group_size_x", block.x},
      {"hidden_group_size_y", block.y}, {"hidden_group_size_z", block.z},
      {"hidden_grid_dims", 3},          {"hidden_dynamic_lds_size", dynamic_lds}};
  // Wide scalar loads read padding too.
  size_t bytes = (argument_bytes + 63L) / 64 * 64;
  char *segment = (char *)memset(allocate_device_memory(bytes), 0, bytes);
  for (const Argument &a : arguments) {
    if (a.kind.rfind("hidden_", 0) != 0)
      memcpy(segment + a.offset, *values++, a.size);
    else if (auto found = hidden.find(a.kind); found != hidden.end())
      memcpy(segment + a.offset, &found->second, a.size);
  }
  return segment;
}

// Registers and scratch start as NaNs.
void Kernel::start_wave(Wave &w, const std::vector<u32> &scalars, Extent block) const {
  memset(w.scalars, 0xff, sizeof w.scalars);
  memset(w.vectors, 0xff, sizeof w.vectors);
  memset(w.awaited, 0, sizeof w.awaited);
  std::copy(scalars.begin(), scalars.end(), w.scalars);
  w.scratch.assign((scratch_bytes + 3L) / 4 * WIDTH, ~0U);
  w.vector_memory.clear();
  w.other_memory.clear();
  w.kernel = name.c_str();
  w.done = false;
  w.next = 0;
  u32 first = w.number * WIDTH, lanes = std::min<u32>(WIDTH, block.count() - first);
  w.set_exec(~0ULL >> (WIDTH - lanes));
  for (u32 lane = 0, t = first; lane < lanes; lane++, t++) {
    u32 index[] = {t % block.x, t / block.x % block.y, t / block.x / block.y};
    if (packs_thread_index)
      w.vectors[0][lane] = index[0] | index[1] << 10 | index[2] << 20;
    else
      for (u32 d = 0; d <= (rsrc2 >> 11 & 3); d++) w.vectors[d][lane] = index[d];
  }
}

// Each wavefront in turn runs to its next barrier.
void Kernel::run_block(std::vector<Wave> &waves, Lds &lds, bool backwards) const {
  for (bool live = true; live; lds.epoch++) {
    live = false;
    for (size_t n = 0; n < waves.size(); n++) {
      Wave &w = waves[backwards ? waves.size() - 1 - n : n];
      for (w.at_barrier = false; !w.done && !w.at_barrier;) w.execute(code.at(w.next++));
      live = live || !w.done;
    }
  }
}

static std::vector<u32> halves(const void *pointer) {
  return {(u32)(u64)pointer, (u32)((u64)pointer >> 32)};
}

bool Kernel::launch(Extent grid, Extent block, size_t dynamic_lds, void **values) const {
  if (!grid.count() || !block.count() || block.count() > most_threads ||
      lds_bytes + dynamic_lds > LDS_BYTES)
    return false;
  char *segment = pack_arguments(grid, block, dynamic_lds, values);
  const u32 dispatch[16] = {
      0, block.x | block.y << 16, block.z, grid.x * block.x, grid.y * block.y, grid.z * block.z};
  void *packet = memcpy(allocate_device_memory(sizeof dispatch), dispatch, sizeof dispatch);
  // Scratch's buffer, the dispatch packet, its queue, the arguments, its ID, flat scratch and its
  // size.
  const std::vector<u32> offered[] = {{0, 0, ~0U, SCRATCH_BUFFER},
                                      halves(packet),
                                      {0, 0},
                                      halves(segment),
                                      {0, 0},
                                      {0, 0},
                                      {scratch_bytes}};
  std::vector<u32> common;
  for (size_t bit = 0; bit < std::size(offered); bit++)
    if (properties >> bit & 1)
      common.insert(common.end(), offered[bit].begin(), offered[bit].end());
  common.resize(rsrc2 >> 1 & 31);

  static std::vector<Wave> waves;
  waves.resize((block.count() + WIDTH - 1) / WIDTH);
  for (u64 n = 0; n < grid.count(); n++) {
    const u64 index[] = {n % grid.x, n / grid.x % grid.y, n / grid.x / grid.y};
    std::vector<u32> scalars = common;
    for (int d = 0; d < 3; d++)
      if (rsrc2 >> (7 + d) & 1) scalars.push_back(index[d]);
    if (rsrc2 & 1) scalars.push_back(0); // the wavefront's offset in scratch
    Lds lds;
    lds.words.resize((lds_bytes + dynamic_lds + 3) / 4);
    for (Wave &w : waves) {
      w.number = (int)(&w - waves.data());
      w.lds = &lds;
      start_wave(w, scalars, block);
    }
    run_block(waves, lds, n % 2);
  }
  release_device_memory(segment);
  release_device_memory(packet);
  return true;
}
