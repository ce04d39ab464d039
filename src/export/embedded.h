// The project's own files, as they were when it was built.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

namespace ogive::exporter {

using Fields = std::map<std::string, std::string>;

struct Embedded {
  std::string_view path;  // Relative to src/.
  std::string_view text;
};

std::span<const Embedded> EmbeddedFiles();
std::string_view EmbeddedFile(std::string_view path);

// Replaces every occurrence of each key by its value. Values are not searched in turn.
std::string Substitute(std::string_view text, const Fields& fields);

}  // namespace ogive::exporter
