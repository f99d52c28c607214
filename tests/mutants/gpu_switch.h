// Which of gpu_faults.py is on: the number in the environment's FAULT.
#pragma once

#include <cstdlib>

inline const int fault = std::getenv("FAULT") ? std::atoi(std::getenv("FAULT")) : 0;
