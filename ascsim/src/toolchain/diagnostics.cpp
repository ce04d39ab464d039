#include "toolchain/diagnostics.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <sstream>

namespace ascsim::toolchain {
namespace {

std::string WithoutColours(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    if (text.starts_with("\x1b[")) {
      text.remove_prefix(std::min(text.find_first_of("mK"), text.size() - 1) + 1);
    } else {
      plain += text.front();
      text.remove_prefix(1);
    }
  }
  return plain;
}

// Splits "file:line:column: message"; the column is optional.
std::optional<Diagnostic> ParsePlacedLine(std::string_view line) {
  const char* const end = line.data() + line.size();
  for (size_t colon = line.find(':'); colon != std::string_view::npos;
       colon = line.find(':', colon + 1)) {
    int number = 0;
    const auto [after, error] = std::from_chars(line.data() + colon + 1, end, number);
    if (error != std::errc() || after == end || *after != ':') continue;
    std::string_view message(after, end);
    message.remove_prefix(std::min(message.find_first_not_of(":0123456789"), message.size()));
    message.remove_prefix(std::min(message.find_first_not_of(' '), message.size()));
    return Diagnostic{std::string(line.substr(0, colon)), number, std::string(message)};
  }
  return std::nullopt;
}

bool RemovePrefix(std::string& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.erase(0, prefix.size());
  return true;
}

// The front end's messages end in their kind.
bool TakeId(Diagnostic& diagnostic) {
  for (const FindingId id :
       {FindingId::kIllegalDeviceCode, FindingId::kUnsupportedOnChip, FindingId::kNotInRelease}) {
    const std::string label = " [" + std::string(Name(id)) + "]";
    const size_t at = diagnostic.message.find(label);
    if (at == std::string::npos) continue;
    diagnostic.message.erase(at, label.size());
    diagnostic.id = id;
    return true;
  }
  return false;
}

bool BlamesFlag(std::string_view message) {
  return std::ranges::any_of(
      std::initializer_list<const char*>{"unknown argument", "unsupported option",
                                         "unsupported argument", "invalid value '"},
      [&](const char* start) { return message.starts_with(start); });
}

std::optional<std::string> UnplacedError(std::string_view line) {
  for (const char* phrase : {"undefined reference to", "multiple definition of", "cannot find "}) {
    if (const size_t at = line.find(phrase); at != std::string_view::npos) {
      return std::string(line.substr(at));
    }
  }
  const size_t label = line.find("error: ");
  const bool only_sums_up = line.ends_with("exit status") || line.ends_with("see invocation)") ||
                            line.ends_with("[-ferror-limit=]");
  if (label == std::string_view::npos || only_sums_up) return std::nullopt;
  return std::string(line.substr(label + 7));
}

}  // namespace

std::vector<Diagnostic> ParseDiagnostics(std::string_view output,
                                         const std::string& include_directory) {
  const auto is_authors = [&](const Diagnostic& place) {
    return !place.file.starts_with(include_directory) &&
           place.file.find("/include/c++/") == std::string::npos;
  };
  std::vector<Diagnostic> found;
  bool owns_notes = false;  // Whether the notes that follow belong to found.back().
  std::istringstream lines(WithoutColours(output));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(' ') || line.starts_with("In file included from ")) continue;
    if (RemovePrefix(line, "note: fix: ")) {
      if (owns_notes) found.back().fix = line;
      continue;
    }
    std::optional<Diagnostic> placed = ParsePlacedLine(line);
    if (placed && RemovePrefix(placed->message, "note: ")) {
      if (owns_notes && placed->message.starts_with("in instantiation"))
        found.back().is_in_template = true;
      // The chain of instantiations starts inside.
      if (!owns_notes || is_authors(found.back()) || !placed->message.starts_with("in ")) continue;
      found.back().file = placed->file;
      found.back().line = placed->line;
    } else if (placed && (RemovePrefix(placed->message, "error: ") ||
                          RemovePrefix(placed->message, "fatal error: "))) {
      TakeId(found.emplace_back(*placed));
      owns_notes = true;
    } else if (placed && RemovePrefix(placed->message, "warning: ")) {
      placed->is_warning = true;
      owns_notes = TakeId(*placed);
      if (owns_notes) found.push_back(*placed);
    } else if (const std::optional<std::string> message = UnplacedError(line)) {
      if (placed && placed->message != *message) continue;
      found.push_back(placed.value_or(Diagnostic{"", 0, *message}));
      found.back().blames_flag = BlamesFlag(*message);
      owns_notes = false;
    }
  }
  return found;
}

std::string UndefinedSymbol(const Diagnostic& error) {
  std::string symbol = error.message;
  if (!RemovePrefix(symbol, "undefined reference to `")) return "";
  return symbol.substr(0, symbol.rfind('\''));
}

}  // namespace ascsim::toolchain
