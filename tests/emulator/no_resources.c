// The emulator's kernels have no registers to report.
const char embedded_resources[] = "\n";
