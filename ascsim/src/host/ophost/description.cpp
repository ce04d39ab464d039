#include "host/ophost/description.h"

#include <cctype>

namespace ascsim::op {

bool IsChipOf(std::string chip, int architecture) {
  for (char& letter : chip) letter = static_cast<char>(std::tolower(letter & 0xff));
  if (architecture == 2201)
    return chip.starts_with("ascend910b") || chip.starts_with("ascend910_93");
  return architecture == 3510 &&
         (chip.starts_with("ascend950") || chip.starts_with("ascend910_95"));
}

std::optional<size_t> FindInput(const Declaration& declaration, const std::string& name) {
  for (size_t index = 0; index < declaration.inputs.size(); ++index) {
    if (declaration.inputs[index].name == name) return index;
  }
  return std::nullopt;
}

}  // namespace ascsim::op
