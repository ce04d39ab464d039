#include "model/buffer_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <string_view>
#include <vector>

#include "model/instruction.h"

namespace ascsim {
namespace {

constexpr int kLinesAround = 3;  // A statement may start or end this far from its call's line.

bool IsInWord(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return std::isalnum(code) != 0 || letter == '_' || code >= 0x80;
}

std::string_view WithoutEndSpaces(std::string_view text) {
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::string WithoutComments(std::string line) {
  for (size_t at = line.find("/*"); at != line.npos; at = line.find("/*", at)) {
    const size_t end = line.find("*/", at + 2);
    line.erase(at, end == line.npos ? end : end + 2 - at);
  }
  return line.substr(0, line.find("//"));
}

// What comes before the brackets that `text` ends in, if it does.
std::string_view BeforeBrackets(std::string_view text, char open, char close) {
  if (!text.ends_with(close)) return text;
  int depth = 0;
  for (size_t at = text.size(); at-- > 0;) {
    depth += text[at] == close ? 1 : text[at] == open ? -1 : 0;
    if (depth == 0) return WithoutEndSpaces(text.substr(0, at));
  }
  return {};
}

// The variable that `text` ends in, with any members and indices: "tiles.x[i]".
std::string_view LastVariable(std::string_view text) {
  std::string_view rest = text;
  for (size_t before = 0; before != rest.size();) {
    before = rest.size();
    while (rest.ends_with(']')) rest = BeforeBrackets(rest, '[', ']');
    while (!rest.empty() && IsInWord(rest.back())) rest.remove_suffix(1);
    if (!rest.ends_with('.') && !rest.ends_with("->")) break;
    rest.remove_suffix(rest.ends_with('.') ? 1 : 2);
  }
  return text.substr(rest.size());
}

// Of the brackets that `text` starts with.
std::vector<std::string_view> ArgumentsIn(std::string_view text) {
  std::vector<std::string_view> arguments;
  int depth = 0;
  size_t start = 1;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    depth += letter == '(' || letter == '{' || letter == '[' ? 1 : 0;
    depth -= letter == ')' || letter == '}' || letter == ']' ? 1 : 0;
    if (depth > 1 || (depth == 1 && letter != ',')) continue;
    arguments.push_back(WithoutEndSpaces(text.substr(start, at - start)));
    start = at + 1;
    if (depth == 0) break;
  }
  return arguments;
}

// None unless the brackets at `open` are those of a call that makes a buffer.
std::optional<std::string_view> NameMadeAt(std::string_view text, size_t open) {
  const std::string_view head = WithoutEndSpaces(text.substr(0, open));
  const std::string_view callee = LastVariable(BeforeBrackets(head, '<', '>'));
  const std::vector<std::string_view> arguments = ArgumentsIn(text.substr(open));
  if (arguments.empty()) return std::nullopt;
  if (callee.ends_with("InitBuffer")) return LastVariable(arguments[0]);
  const std::string_view statement = head.substr(head.find_last_of(";}") + 1);
  const bool is_placed = arguments.size() >= 3 && (arguments[0].find("osition") != text.npos ||
                                                   statement.find("Tensor") != text.npos);
  if (!is_placed && !callee.ends_with("Alloc")) return std::nullopt;
  const bool is_value = callee.ends_with("Alloc") || callee.empty() || head.ends_with('>');
  if (!is_value && statement.find("return ") == text.npos && statement.find('=') == text.npos)
    return callee;
  const size_t equals = statement.rfind('=');
  if (equals == text.npos) return "";
  return LastVariable(WithoutEndSpaces(statement.substr(0, equals)));
}

// One for each call on the line that makes buffers, in order.
std::vector<std::string> NamesOnLine(SourceLine where, SourceLines& sources) {
  std::string text;
  size_t begin = 0;
  size_t end = 0;
  for (int line = where.line - kLinesAround; line <= where.line + kLinesAround; ++line) {
    if (line == where.line) begin = text.size();
    const std::string own = sources.Text(where.file, line);
    text += (own.starts_with('#') ? ";" : WithoutComments(own)) + ' ';
    if (line == where.line) end = text.size();
  }
  // Which of a line's branches ran is not known.
  if (text.substr(begin, end - begin).find("else ") != text.npos) {
    const size_t branch = text.find("else ", begin);
    if (text.find('(', begin) < branch) return {};
  }
  std::vector<std::string> names;
  for (size_t at = text.find_first_of("({", begin); at < end;
       at = text.find_first_of("({", at + 1)) {
    if (const std::optional<std::string_view> name = NameMadeAt(text, at))
      names.emplace_back(name->starts_with("this->") ? name->substr(6) : *name);
  }
  return names;
}

}  // namespace

std::string NameOf(const LocalBuffer& buffer, SourceLines& sources) {
  const std::vector<std::string> names = NamesOnLine(buffer.where, sources);
  if (names.empty()) return "";
  const std::string& name = names[buffer.call_on_line % names.size()];
  if (name.empty() || buffer.parts == 1) return name;
  return fmt::format("{}{} buffer {}", name, name.ends_with('s') ? "'" : "'s", buffer.part);
}

std::string TitleOf(const LocalBuffer& buffer) {
  SourceLines sources;
  std::string name = NameOf(buffer, sources);
  return name.empty() ? "the buffer" : name;
}

std::string Describe(const LocalBuffer& buffer) {
  const std::string_view path = buffer.where.file;
  return fmt::format("{} is {} bytes at {} offset {:#x}, allocated at {}:{}", TitleOf(buffer),
                     buffer.bytes, NameOf(buffer.space), buffer.address,
                     path.substr(path.rfind('/') + 1), buffer.where.line);
}

}  // namespace ascsim
