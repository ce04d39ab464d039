#include "lab/kernel/submission.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "core/names.h"
#include "system/files.h"
#include "toolchain/op_builder.h"
#include "toolchain/tokens.h"

namespace ogive::lab {
namespace {

namespace fs = std::filesystem;
using ascsim::toolchain::Token;

// From entrants' logs; the organiser publishes no list.
constexpr std::string_view kRejectedWords[] = {"asm",    "cerr", "cout",    "dlopen",
                                               "dlsym",  "dump", "freopen", "print",
                                               "printf", "puts", "syscall", "write"};

// Directives are split up too, after a token of their own that holds just the "#".
std::vector<Token> TokensOf(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  std::vector<Token> tokens;
  for (const Token& token : ascsim::toolchain::Tokenize(text)) {
    if (token.kind != Token::Kind::kDirective) {
      tokens.push_back(token);
      continue;
    }
    tokens.push_back({token.kind, token.text.substr(0, 1)});
    const std::vector<Token> inside = ascsim::toolchain::Tokenize(token.text.substr(1));
    tokens.insert(tokens.end(), inside.begin(), inside.end());
  }
  return tokens;
}

int LineOf(std::string_view text, const char* place) {
  return 1 + static_cast<int>(std::count(text.data(), place, '\n'));
}

// "DumpTensor" has the parts "Dump" and "Tensor"; "VECOUT" has one.
std::size_t LengthOfWordPart(std::string_view text) {
  std::size_t length = 0;
  const auto at = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  while (length < text.size() && std::isalpha(at(length)) != 0 &&
         !(length > 0 && std::islower(at(length - 1)) != 0 && std::isupper(at(length)) != 0)) {
    ++length;
  }
  return length;
}

int64_t WholeNumber(const Token& token) {
  if (token.kind != Token::Kind::kNumber) return 0;
  std::string digits(token.text);
  std::erase(digits, '\'');
  char* end = nullptr;
  const int64_t value = std::strtoll(digits.c_str(), &end, 0);
  return std::string_view(end).find_first_not_of("uUlL") == std::string_view::npos ? value : 0;
}

bool IsSourceName(const fs::path& path) {
  const std::string extension = path.extension();
  return std::ranges::count(std::to_array({".asc", ".cce", ".cpp", ".cc", ".cxx", ".h", ".hpp"}),
                            extension) != 0;
}

}  // namespace

Submission::Submission(const std::string& path) : path_(path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) ThrowInvalid(fmt::format("cannot open {}: {}", path, error.message()));
  if (fs::is_directory(status)) {
    const fs::path folder = path;
    is_project_ = ascsim::toolchain::IsOpProject(path);
    if (is_project_) {
      for (const char* part : {"op_host", "op_kernel"}) {
        for (const std::string& file : ascsim::ListFiles(folder / part)) {
          if (IsSourceName(file)) AddWithIncludes(file);
        }
      }
      return;
    }
    path_ = folder / "kernel.asc";
    if (!fs::exists(path_)) {
      ThrowInvalid(path + " holds neither a kernel.asc nor the folders op_host and op_kernel");
    }
  }
  AddWithIncludes(path_);
  const bool has_entry = std::ranges::any_of(
      files_, [](const File& file) { return file.text.find("run_kernel") != std::string::npos; });
  if (!has_entry) {
    ThrowInvalid(path_ +
                 " does not define run_kernel. Give a contest kernel.asc, or the folder that holds "
                 "op_host and op_kernel; a program with its own main goes to `ascsim cc`");
  }
}

void Submission::AddWithIncludes(const std::string& path) {
  if (!fs::is_regular_file(path)) ThrowInvalid(path + " is not a regular file");
  const auto is_same = [&](const File& file) { return fs::equivalent(file.path, path); };
  if (std::ranges::any_of(files_, is_same)) return;
  bytes_ += fs::file_size(path);
  if (bytes_ > kMostBytes) {
    ThrowInvalid(
        fmt::format("with {}, the sources pass the limit of {} MiB", path, kMostBytes >> 20));
  }
  const std::string text = ascsim::ReadFile(path);
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    ThrowInvalid(path + " is saved as UTF-16, which compilers do not read; save it as UTF-8");
  }
  files_.push_back({path, text});
  const std::vector<Token> tokens = TokensOf(text);
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    const std::string_view name = tokens[i + 2].text;
    if (!tokens[i].Is("#") || !tokens[i + 1].Is("include") || !name.starts_with('"')) continue;
    const fs::path included = fs::path(path).parent_path() / name.substr(1, name.size() - 2);
    std::error_code ignored;
    if (fs::is_regular_file(included, ignored)) AddWithIncludes(included);
  }
}

std::string Submission::Hash() const {
  uint64_t hash = 0xcbf29ce484222325;  // FNV-1a. Stored logs depend on it.
  for (const File& file : files_) {
    for (const unsigned char byte : file.text + '\0') hash = (hash ^ byte) * 0x100000001b3;
  }
  return fmt::format("{:016x}", hash);
}

std::vector<Finding> Submission::RejectedWords() const {
  std::vector<Finding> warnings;
  for (const File& file : files_) {
    std::set<std::string> reported;
    for (std::string_view rest = file.text; !rest.empty();) {
      std::string word(rest.substr(0, LengthOfWordPart(rest)));
      for (char& letter : word) letter = static_cast<char>(std::tolower(letter));
      if (std::ranges::count(kRejectedWords, word) != 0 && reported.insert(word).second) {
        warnings.push_back(
            {"rejected-word", "warning", file.path, LineOf(file.text, rest.data()),
             fmt::format("the contest's text scan rejects '{}', even in a comment", word)});
      }
      rest.remove_prefix(std::max<std::size_t>(1, word.size()));
    }
  }
  return warnings;
}

std::vector<int64_t> Submission::Numbers() const {
  constexpr int64_t kLargest = int64_t{1} << 31;
  std::set<int64_t> numbers;
  for (const File& file : files_) {
    const std::vector<Token> tokens = TokensOf(file.text);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const auto number_at = [&](std::size_t ahead) {
        return i + ahead < tokens.size() ? std::min(WholeNumber(tokens[i + ahead]), kLargest) : 0;
      };
      // Sizes are often spelled 64 * 1024 or 1 << 20.
      for (int64_t value = number_at(0); value > 0 && value < kLargest;) {
        numbers.insert(value);
        if (number_at(2) > 0 && tokens[i + 1].Is("*")) {
          value *= number_at(2);
          i += 2;
        } else if (number_at(3) > 0 && tokens[i + 1].Is("<") && tokens[i + 2].Is("<")) {
          value <<= std::min<int64_t>(number_at(3), 31);
          i += 3;
        } else {
          break;
        }
      }
    }
  }
  return {numbers.begin(), numbers.end()};
}

void Submission::RequireParameter(std::string_view name) const {
  bool is_used = false;
  bool is_tested = false;
  std::string defined_at;
  for (const File& file : files_) {
    const std::vector<Token> tokens = TokensOf(file.text);
    for (std::size_t i = 2; i < tokens.size(); ++i) {
      if (!tokens[i].Is(name)) continue;
      is_used = true;
      const Token& before = tokens[i - 1];
      is_tested = is_tested || before.Is("ifndef") || before.Is("ifdef") || before.Is("defined") ||
                  (before.Is("(") && tokens[i - 2].Is("defined"));
      const bool is_initialised = i + 2 < tokens.size() && tokens[i + 1].Is("=") &&
                                  !tokens[i + 2].Is("=") && before.kind == Token::Kind::kWord;
      if (defined_at.empty() && (before.Is("define") || is_initialised)) {
        defined_at = fmt::format("{}:{}", file.path, LineOf(file.text, tokens[i].text.data()));
      }
    }
  }
  if (!is_used) ThrowInvalid(fmt::format("-D {} changes nothing: {} never uses it", name, path_));
  if (!defined_at.empty() && !is_tested) {
    ThrowInvalid(
        fmt::format("{0} sets {1} itself, so -D cannot. Make it a default there:\n"
                    "  #ifndef {1}\n  #define {1} ...\n  #endif",
                    defined_at, name));
  }
}

}  // namespace ogive::lab
