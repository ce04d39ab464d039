// This relies on the headers' formatting: a declaration starts in the first column after an empty
// line, and each header has one namespace.
#include "export/amalgamate.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "export/embedded.h"

namespace ogive::exporter {
namespace {

struct Declaration {
  std::string text;
  std::string optional_name;  // Not empty: it is needed only if this name is used.
};

std::string_view Between(std::string_view text, std::string_view open, std::string_view close) {
  const std::size_t found = text.find(open);
  if (found == text.npos) return {};
  text.remove_prefix(found + open.size());
  return text.substr(0, text.find(close));
}

bool HasWord(std::string_view text, std::string_view word) {
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  for (std::size_t at = text.find(word); at != text.npos; at = text.find(word, at + 1)) {
    if (!is_letter(at - 1) && !is_letter(at + word.size())) return true;
  }
  return false;
}

void AddHeader(std::string_view header, std::vector<Declaration>& declarations) {
  const std::string_view file = EmbeddedFile(fmt::format("ascend/kernel/{}", header));
  const std::string_view about = file.substr(0, file.find("\n#pragma once"));
  declarations.push_back({fmt::format("// {:=<97}\n{}", "", about), ""});

  const bool is_collection = header == "coefficients.h" || header == "formulas.h";
  std::string_view body = Between(file, "namespace ogive::ascend {\n\n", "\n\n}  // namespace");
  while (!body.empty()) {
    std::size_t end = body.find("\n\n");
    while (end != body.npos && body[end + 2] == ' ') end = body.find("\n\n", end + 2);
    const std::string_view text = body.substr(0, end);
    const std::string_view name = is_collection ? Between(text, "\nstruct ", " {") : "";
    declarations.push_back({std::string(text), std::string(name)});
    body.remove_prefix(end == body.npos ? body.size() : end + 2);
  }
}

}  // namespace

std::string Amalgamate(const std::vector<std::string_view>& headers,
                       ascend::Architecture architecture, std::string_view user) {
  std::vector<Declaration> declarations;
  for (const std::string_view header : headers) AddHeader(header, declarations);

  // A name is declared before it is used, so one pass from the end settles what is needed.
  std::string text;
  std::for_each(declarations.rbegin(), declarations.rend(), [&](const Declaration& each) {
    const std::string& name = each.optional_name;
    if (name.empty() || HasWord(user, name) || HasWord(text, name)) {
      text.insert(0, text.empty() ? each.text : each.text + "\n\n");
    }
  });
  const bool has_registers = architecture == ascend::Architecture::kDav3510;
  return Substitute(
      text, {{"OGIVE_SCALAR", "__aicore__ inline"},
             {"OGIVE_VECTOR", has_registers ? "__simd_callee__ inline" : "__aicore__ inline"},
             {"OGIVE_ASCEND_ARCH", std::to_string(static_cast<int>(architecture))}});
}

}  // namespace ogive::exporter
