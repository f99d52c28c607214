#include "wave.h"
#include <algorithm>
#include <cstdio>
#include <cstdlib>

void stop(const std::string &why) {
  fprintf(stderr, "amd-in-software: %s\n", why.c_str());
  _Exit(99);
}

void stop(const Wave &wave, const Instruction &instruction, const char *why) {
  char address[32];
  snprintf(address, sizeof address, "%#lx", instruction.address);
  stop(std::string(why) + " in " + wave.kernel + " at " + address + ": " + instruction.text);
}

void Wave::mark_results(const Instruction &instruction, int change) {
  for (int n = 0; instruction.loads && n < instruction.operands[0].count; n++)
    awaited[instruction.operands[0].first + n] += change;
}

void Wave::await(const Instruction &waitcnt) {
  while (waitcnt.vmcnt >= 0 && (int)vector_memory.size() > waitcnt.vmcnt) {
    mark_results(*vector_memory.front(), -1);
    vector_memory.pop_front();
  }
  if (waitcnt.lgkmcnt < 0) return;
  // Scalar loads return in any order, so only a count of 0 says anything of them.
  auto is_lds = [](const Instruction *i) { return i->queue == Queue::LDS; };
  long in_order = std::count_if(other_memory.begin(), other_memory.end(), is_lds);
  for (auto pending = other_memory.begin(); pending != other_memory.end();) {
    bool complete = is_lds(*pending) ? in_order-- > waitcnt.lgkmcnt : waitcnt.lgkmcnt == 0;
    if (complete) mark_results(**pending, -1);
    pending = complete ? other_memory.erase(pending) : pending + 1;
  }
}

void Wave::execute(const Instruction &instruction) {
  if (!instruction.action) stop(*this, instruction, "unknown instruction");
  for (size_t n = instruction.loads; n < instruction.operands.size(); n++) {
    const Operand &o = instruction.operands[n];
    for (int reg = o.first; reg < o.first + o.count; reg++)
      if (awaited[reg]) stop(*this, instruction, "a register is used before its load was awaited");
  }
  (*instruction.action)(*this, instruction);
  if (instruction.queue == Queue::NONE) return;
  mark_results(instruction, 1);
  (instruction.queue == Queue::VECTOR_MEMORY ? vector_memory : other_memory)
      .push_back(&instruction);
}
