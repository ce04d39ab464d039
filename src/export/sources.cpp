#include "export/sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "export/embedded.h"

namespace ogive::exporter {
namespace {

constexpr std::string_view kFolder = "ascend/kernel/";

std::string_view Header(std::string_view name) {
  return EmbeddedFile(fmt::format("{}{}", kFolder, name));
}

}  // namespace

std::string Declarations(std::string_view header) {
  constexpr std::string_view kOpening = "namespace ogive::ascend {\n\n";
  std::string_view body = Header(header);
  body.remove_prefix(body.find(kOpening) + kOpening.size());
  return Substitute(body.substr(0, body.rfind("\n\n}  // namespace")),
                    {{"OGIVE_SCALAR", "__aicore__ inline"},
                     {"  // clang-format off\n", ""},
                     {"  // clang-format on\n", ""}});
}

std::string Section(std::string_view header) {
  const std::string_view text = Header(header);
  return fmt::format("// {:=<97}\n{}\n{}", "", text.substr(0, text.find("#pragma once")),
                     Declarations(header));
}

std::string CommentOnFormula(std::string_view name) {
  for (const auto& [path, text] : EmbeddedFiles()) {
    const std::size_t found = text.find(fmt::format("\nstruct {} {{", name));
    if (!path.starts_with(kFolder) || found == text.npos) continue;
    const std::size_t start = text.rfind("\n\n", found) + 2;
    const std::size_t end = std::min(found, text.find("\ntemplate <", start));
    return std::string(text.substr(start, end + 1 - start));
  }
  throw std::logic_error(fmt::format("no header defines the formula {}", name));
}

std::string_view CommentOnLine(std::string_view file, int line) {
  // A formula includes steps.h by way of its own folder.
  const std::string path = Substitute(file.substr(file.rfind(kFolder)), {{"formulas/../", ""}});
  std::string_view text = EmbeddedFile(path);
  while (--line > 0) text.remove_prefix(text.find('\n') + 1);
  text = text.substr(0, text.find('\n'));
  return text.substr(std::min(text.find("//"), text.size()));
}

std::vector<std::string> SplitLines(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    text.remove_prefix(
        std::min(lines.emplace_back(text.substr(0, text.find('\n'))).size() + 1, text.size()));
  }
  return lines;
}

}  // namespace ogive::exporter
