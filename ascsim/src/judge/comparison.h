// Holds a kernel's outputs against the reference's.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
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

// Of one output tensor. `got` and `want` have the same inputs, types and shapes. `doubt` is empty,
// or adds to each element's tolerance. `wrong` gets every element that is outside it.
Errors Compare(const Operands& got, const Operands& want, size_t output, const Tolerance& allowed,
               std::span<const double> doubt = {}, std::vector<WrongElement>* wrong = nullptr);

}  // namespace ascsim::judge
