// Holds a kernel's outputs against the reference's.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ascsim/judge.h"

namespace ascsim::judge {

struct Errors {
  int64_t count = 0;
  int64_t outside = 0;
  std::optional<Element> first_outside;
  std::optional<Element> worst;  // Of the finite errors, over their tolerance.

  void Merge(const Errors& other);
};

void KeepWorse(Element& worst, const Element& other);

// One for each output tensor. `got` and `want` have the same inputs, types and shapes.
std::vector<Errors> Compare(const Problem& problem, const Operands& got, const Operands& want);

}  // namespace ascsim::judge
