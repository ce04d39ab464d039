#include "toolchain/diagnostics.h"

#include <algorithm>
#include <charconv>
#include <optional>

namespace ascsim::toolchain {
namespace {

// Drops colour codes and makes typographic quotation marks plain.
std::string PlainText(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    if (text.starts_with("\x1b[")) {
      text.remove_prefix(std::min(text.find_first_of("mK"), text.size() - 1) + 1);
    } else if (text.starts_with("\u2018") || text.starts_with("\u2019")) {
      plain += '\'';
      text.remove_prefix(3);
    } else {
      plain += text.front();
      text.remove_prefix(1);
    }
  }
  return plain;
}

// Splits "file:line:column: message"; the column is optional.
std::optional<CompileError> ParsePlacedLine(std::string_view line) {
  const char* const end = line.data() + line.size();
  for (size_t colon = line.find(':'); colon != std::string_view::npos;
       colon = line.find(':', colon + 1)) {
    int number = 0;
    const auto [after, error] = std::from_chars(line.data() + colon + 1, end, number);
    if (error != std::errc() || after == end || *after != ':') continue;
    std::string_view message(after, end);
    message.remove_prefix(std::min(message.find_first_not_of(":0123456789"), message.size()));
    message.remove_prefix(std::min(message.find_first_not_of(' '), message.size()));
    return CompileError{std::string(line.substr(0, colon)), number, std::string(message)};
  }
  return std::nullopt;
}

bool RemoveErrorLabel(std::string& message) {
  for (const std::string_view label : {"error: ", "fatal error: "}) {
    if (message.starts_with(label)) {
      message.erase(0, label.size());
      return true;
    }
  }
  return false;
}

std::optional<std::string> UnplacedError(std::string_view line) {
  for (const char* phrase : {"undefined reference to", "multiple definition of", "cannot find "}) {
    if (const size_t at = line.find(phrase); at != std::string_view::npos) {
      return std::string(line.substr(at));
    }
  }
  const size_t label = line.find("error: ");
  const bool only_sums_up = line.ends_with("exit status") || line.ends_with("see invocation)");
  if (label == std::string_view::npos || only_sums_up) return std::nullopt;
  return std::string(line.substr(label + 7));
}

}  // namespace

std::vector<CompileError> ParseErrors(std::string_view diagnostics,
                                      const std::string& include_directory) {
  const auto is_authors = [&](const CompileError& place) {
    return !place.file.starts_with(include_directory) &&
           place.file.find("/include/c++/") == std::string::npos;
  };
  const auto move_to = [](CompileError& error, const CompileError& place) {
    error.file = place.file;
    error.line = place.line;
  };
  const std::string text = PlainText(diagnostics);
  std::vector<CompileError> errors;
  // GCC gives the chain of instantiations before an error, and Clang after it. Both start inside.
  std::optional<CompileError> caller;
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    const std::string_view line = std::string_view(text).substr(start, end - start);
    if (line.starts_with(' ') || line.starts_with("In file included from ")) continue;
    std::optional<CompileError> placed = ParsePlacedLine(line);
    if (line.find(": In ") != std::string_view::npos && !placed) {
      caller.reset();
    } else if (placed && RemoveErrorLabel(placed->message)) {
      if (!is_authors(*placed) && caller) move_to(*placed, *caller);
      errors.push_back(*placed);
    } else if (placed && placed->message.starts_with("required ")) {
      if (!caller && is_authors(*placed)) caller = placed;
    } else if (placed && placed->message.starts_with("note: in ")) {
      if (!errors.empty() && !is_authors(errors.back())) move_to(errors.back(), *placed);
    } else if (const std::optional<std::string> message = UnplacedError(line)) {
      if (!placed) {
        errors.push_back({"", 0, *message});
      } else if (placed->message == *message) {
        errors.push_back(*placed);
      }
    }
  }
  return errors;
}

}  // namespace ascsim::toolchain
