#pragma once

#include <cstdint>
#include <functional>

namespace ogive::lab {

// Told how much of a long job is done. Never called from two threads at once.
using Progress = std::function<void(uint64_t done, uint64_t total)>;

}  // namespace ogive::lab
