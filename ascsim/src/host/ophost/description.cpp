#include "host/ophost/description.h"

namespace ascsim::op {

std::optional<size_t> FindInput(const Declaration& declaration, const std::string& name) {
  for (size_t index = 0; index < declaration.inputs.size(); ++index) {
    if (declaration.inputs[index].name == name) return index;
  }
  return std::nullopt;
}

}  // namespace ascsim::op
