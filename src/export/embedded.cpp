#include "export/embedded.h"

#include <algorithm>
#include <stdexcept>

namespace ogive::exporter {

std::span<const Embedded> EmbeddedFiles() {
  static constexpr Embedded kFiles[] = {
#include "embedded_files.inc"
  };
  return kFiles;
}

std::string_view EmbeddedFile(std::string_view path) {
  for (const auto& [name, text] : EmbeddedFiles()) {
    if (name == path) return text;
  }
  throw std::logic_error(std::string(path) + " was not built into the program");
}

std::string Substitute(std::string_view text, const Fields& fields) {
  std::string result;
  while (!text.empty()) {
    const auto field = std::find_if(fields.begin(), fields.end(),
                                    [&](const auto& each) { return text.starts_with(each.first); });
    const bool found = field != fields.end();
    result += found ? field->second : text.substr(0, 1);
    text.remove_prefix(found ? field->first.size() : 1);
  }
  return result;
}

}  // namespace ogive::exporter
