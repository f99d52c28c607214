// For builds that no GPU compiler has seen.
const char compiler_log[] = "";
