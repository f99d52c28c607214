#include "instruction.h"
#include <cstring>
#include <sstream>

namespace {

bool parse_register(const std::string &word, Operand &o) {
  static const std::map<std::string, std::pair<int, int>> named = {{"vcc", {VCC, 2}},
                                                                   {"vcc_lo", {VCC, 1}},
                                                                   {"vcc_hi", {VCC + 1, 1}},
                                                                   {"exec", {EXEC, 2}},
                                                                   {"exec_lo", {EXEC, 1}},
                                                                   {"exec_hi", {EXEC + 1, 1}},
                                                                   {"flat_scratch_lo", {102, 1}},
                                                                   {"flat_scratch_hi", {103, 1}}};
  if (auto found = named.find(word); found != named.end()) {
    o.kind = Operand::SCALAR;
    std::tie(o.first, o.count) = found->second;
    return true;
  }
  if (!strchr("sva", word[0])) return false;
  int first = 0, last = 0;
  if (sscanf(&word[1], "[%d:%d]", &first, &last) != 2) {
    if (sscanf(&word[1], "%d", &first) != 1) return false;
    last = first;
  }
  o.kind = word[0] == 's' ? Operand::SCALAR : Operand::VECTOR;
  o.first = first + (word[0] == 's' ? 0 : word[0] == 'v' ? FIRST_VGPR : FIRST_AGPR);
  o.count = last - first + 1;
  return true;
}

bool parse_operand(std::string word, Operand &o) {
  if (word.rfind("lit(", 0) == 0) word = word.substr(4, word.size() - 5);
  o.negated = word[0] == '-' && !isdigit(word[1]);
  if (o.negated) word.erase(0, 1);
  o.absolute = word[0] == '|';
  if (o.absolute) word = word.substr(1, word.size() - 2);
  if (word == "off" || parse_register(word, o)) return true;
  if (!isdigit(word[0]) && word[0] != '-') return false;
  const char *number = word.c_str();
  o.kind = strchr(number, '.')   ? Operand::FLOAT
           : strchr(number, 'x') ? Operand::HEXADECIMAL
                                 : Operand::INTEGER;
  o.real = strtod(number, nullptr);
  o.integer = (i64)strtoull(number, nullptr, 0);
  return true;
}

bool parse_modifier(const std::string &word, Instruction &i) {
  auto scan = [&](const char *format, auto... to) {
    return sscanf(word.c_str(), format, to...) == sizeof...(to);
  };
  int source = 0;
  char part = 0;
  if (scan("src%d_sel:%c", &source, &part)) {
    Operand &o = i.operands.at(1 + (i.name.find("_co_") != std::string::npos) + source);
    int bits = part == 'B' ? 8 : 16;
    if (part == 'D') return true;
    o.mask = (1U << bits) - 1;
    o.shift = (word.back() - '0') * bits;
    return true;
  }
  if (word == "clamp") i.name += "_clamp";
  // These choose caches, but also make an atomic give the old value, which its operands show.
  if (word == "glc" || word == "slc" || word == "sc0" || word == "sc1" || word == "nt") return true;
  return scan("vmcnt(%d", &i.vmcnt) || scan("lgkmcnt(%d", &i.lgkmcnt) ||
         scan("expcnt(%d", &source) || scan("offset:%i", &i.offset) ||
         scan("offset0:%d", &i.pair[0]) || scan("offset1:%d", &i.pair[1]) ||
         (i.name == "v_pk_mov_b32" && scan("op_sel:[%d,%d", &i.pair[0], &i.pair[1])) ||
         word == "clamp" || word == "offen" || word == "dst_sel:DWORD" ||
         word == "dst_unused:UNUSED_PAD";
}

void classify(Instruction &i) {
  auto has = [&](const char *part) { return i.name.find(part) != std::string::npos; };
  if (i.name.rfind("s_load", 0) == 0)
    i.queue = Queue::SCALAR_MEMORY;
  else if (i.name.rfind("ds_", 0) == 0)
    i.queue = Queue::LDS;
  else if (has("_load_") || has("_store_") || has("_atomic_"))
    i.queue = Queue::VECTOR_MEMORY;
  bool gives_old_value = has("global_atomic_") && i.operands.size() == 4;
  i.loads = has("_load_") || has("ds_read") || has("ds_bpermute") || gives_old_value;
}

} // namespace

Instruction parse_instruction(const std::string &line, const Actions &actions) {
  Instruction i;
  size_t comment = line.find("//");
  i.text = line.substr(1, line.find_last_not_of(' ', comment - 1));
  i.address = strtoull(&line.at(comment + 2), nullptr, 16);
  std::istringstream words(i.text);
  words >> i.name;
  for (const char *suffix : {"_e32", "_e64", "_sdwa"})
    if (size_t at = i.name.find(suffix); at != std::string::npos) i.name.erase(at);
  bool known = true;
  for (std::string word; known && words >> word;) {
    if (word.back() == ',') word.pop_back();
    Operand operand;
    if (parse_operand(word, operand))
      i.operands.push_back(operand);
    else
      known = parse_modifier(word, i);
  }
  classify(i);
  if (auto found = actions.find(i.name); known && found != actions.end()) i.action = &found->second;
  return i;
}
