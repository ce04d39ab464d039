// Each library call as a list of basic instructions. The forms and their lengths are the vendor's,
// so that errors and times are of the right size; the coefficients are our own.
#pragma once

#include <cstdint>
#include <vector>

#include "ascsim/membase/library.h"

namespace ascsim::library {

// kX is the input and kY the result; they may be the same array. The rest are temporaries.
enum Slot : uint8_t { kX, kY, kA, kB, kC, kD, kE, kSlots, kNoSlot = kSlots };

struct Source {
  Source() = default;
  Source(Slot from) : slot(from) {}
  Source(float value) : scalar(value) {}

  Slot slot = kNoSlot;
  float scalar = 0;
};

struct Step {
  // The last two occur only on dav-3510, and share one mask register.
  enum Kind : uint8_t { kCompute, kTestLess, kSelect };

  Kind kind;
  Operation operation;
  Slot dst;
  Source a;
  Source b;
};

struct Recipe {
  std::vector<Step> steps;
  uint32_t temporaries = 0;
};

const Recipe& RecipeOf(LibraryFunction function, bool uses_reciprocal);

}  // namespace ascsim::library
