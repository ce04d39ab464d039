#pragma once

#include <cstdint>
#include <vector>

#include "ascsim/source_line.h"
#include "checker/host/host_site.h"

namespace ascsim {

// Tells apart the ways in which one line is reached, as a helper function's lines are.
class Callers {
 public:
  virtual ~Callers() = default;
  // A number for the running core's stack, which is at `where`.
  virtual uint32_t Identify(SourceLine where) = 0;
  // The lines that called it, innermost first; none for a line of the kernel itself.
  virtual std::vector<ProgramLine> Of(uint32_t stack, SourceLine where) const = 0;
};

}  // namespace ascsim
