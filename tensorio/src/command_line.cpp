#include "tensorio/command_line.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <stdexcept>

#include "tensorio/tensor.h"

namespace tensorio {

std::string_view Trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

std::string WithPlainCommas(std::string_view text) {
  constexpr std::string_view kFullWidth = "\xef\xbc\x8c";
  std::string plain(text);
  for (auto at = plain.find(kFullWidth); at != plain.npos; at = plain.find(kFullWidth)) {
    plain.erase(at, kFullWidth.size() - 1)[at] = ',';
  }
  return plain;
}

bool HasLeadingZero(std::string_view text) {
  text = Trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  return text.size() > 1 && text[0] == '0' && text.find_first_not_of("0123456789") == text.npos;
}

std::vector<int64_t> ParseShape(std::string_view text) {
  const std::string plain = WithPlainCommas(text);
  std::string_view rest = Trimmed(plain);
  if ((rest.starts_with('(') && rest.ends_with(')')) ||
      (rest.starts_with('[') && rest.ends_with(']'))) {
    rest = Trimmed(rest.substr(1, rest.size() - 2));
  }
  std::vector<int64_t> shape;
  int64_t product = 1;
  while (!rest.empty()) {
    const std::size_t end = rest.find_first_of(",x");
    std::string_view digits = Trimmed(rest.substr(0, end));
    if (digits.starts_with('+')) digits.remove_prefix(1);
    int64_t extent = 0;
    const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), extent);
    if (error != std::errc() || stop != digits.end() || extent < 0) {
      throw std::invalid_argument(fmt::format(
          "'{}' is not a shape; give whole numbers, such as 256,32, or '()' for 0-d", text));
    }
    if (HasLeadingZero(digits)) {
      throw std::invalid_argument(
          fmt::format("shape '{}' has an axis of {}; commas separate axes, so write each length "
                      "with no separator of thousands and no leading zero",
                      text, digits));
    }
    if (__builtin_mul_overflow(product, std::max<int64_t>(extent, 1), &product) ||
        product > int64_t{1} << 56) {
      throw std::invalid_argument(
          fmt::format("shape '{}' has more than the limit of 2^56 elements", text));
    }
    shape.push_back(extent);
    rest = end == rest.npos ? "" : Trimmed(rest.substr(end + 1));
  }
  if (shape.size() > kMaxRank) {
    throw std::invalid_argument(
        fmt::format("the shape has {} axes; the limit is {}", shape.size(), kMaxRank));
  }
  return shape;
}

std::string CheckNotEmpty(const std::string& value) {
  return value.empty() ? "the value is empty; is a variable unset?" : "";
}

std::string CheckDecimal(const std::string& value) {
  return HasLeadingZero(value) ? value + " has a leading zero, which would make it octal" : "";
}

void PrepareStandardStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // Writing to a closed stdout must still fail.
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
  }
  // Unlike SIG_IGN, a handler is not passed on to the user's programs.
  std::signal(SIGXFSZ, [](int) {});
}

void FinishStandardOutput() {
  errno = EIO;  // If an earlier write failed, its cause is gone.
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
  throw FileError("standard output", fmt::format("cannot write: {}", std::strerror(errno)), errno);
}

void PrintToStderr(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace tensorio
