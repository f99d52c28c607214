#include "memory.h"
#include "wave.h"
#include <sys/mman.h>

namespace {

std::map<u64, size_t> allocations;
std::pair<u64, size_t> recent; // the last that an access fell in

bool contains(std::pair<u64, size_t> allocation, u64 address, size_t bytes) {
  u64 offset = address - allocation.first;
  return offset <= allocation.second && offset + bytes <= allocation.second;
}

} // namespace

void *allocate_device_memory(size_t bytes) {
  constexpr size_t SPACE = 1ULL << 40, PAGE = 4096;
  static char *const base = (char *)mmap(nullptr, SPACE, PROT_READ | PROT_WRITE,
                                         MAP_NORESERVE | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  static size_t used;
  if (base == MAP_FAILED || used + bytes > SPACE) stop("no address space is left for the device");
  char *memory = base + used;
  used += (bytes / PAGE + 2) * PAGE;
  allocations[(u64)memory] = bytes;
  return memset(memory, 0xff, bytes);
}

void release_device_memory(void *memory) {
  auto found = allocations.find((u64)memory);
  if (found == allocations.end()) stop("memory is freed that was not allocated");
  madvise(memory, found->second, MADV_DONTNEED);
  allocations.erase(found);
  recent = {};
}

bool is_allocated(u64 address, size_t bytes) {
  if (contains(recent, address, bytes)) return true;
  auto after = allocations.upper_bound(address);
  if (after != allocations.begin()) recent = *--after;
  return contains(recent, address, bytes);
}
