// The arguments of one call of a user's operator, in either of its forms.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "ascsim/op_project.h"

namespace ascsim {

// The linker must tell this from the Operand of a vector call, in membase/operands.h.
inline namespace of_operator {

// One tensor, a list of them, or none for an optional operand that is left out.
struct Operand {
  std::vector<op::Tensor> tensors;  // Dense and row-major, with their data in host memory.
  bool is_list = false;
};

}  // namespace of_operator

struct Operands {
  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
  // Names and values as text, in the declared order: {"alpha", "0.5"}.
  std::vector<std::pair<std::string, std::string>> attributes = {};
};

// The tensors of all the operands, in order.
std::vector<op::Tensor*> TensorsOf(std::vector<Operand>& operands);
std::vector<const op::Tensor*> TensorsOf(const std::vector<Operand>& operands);

int64_t CountOf(const std::vector<int64_t>& shape);
size_t BytesOf(const op::Tensor& tensor);

}  // namespace ascsim
