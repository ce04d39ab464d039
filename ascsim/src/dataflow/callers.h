#pragma once

#include <cstdint>
#include <string>

#include "ascsim/source_line.h"

namespace ascsim {

// Tells apart the ways in which one line is reached, as a helper function's lines are.
class Callers {
 public:
  virtual ~Callers() = default;
  // A number for the running core's stack, which is at `where`.
  virtual uint32_t Identify(SourceLine where) = 0;
  // "k.asc:20, from k.asc:31"; empty for a line of the kernel itself.
  virtual std::string Describe(uint32_t stack, SourceLine where, size_t most) const = 0;
};

}  // namespace ascsim
