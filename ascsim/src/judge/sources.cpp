#include "judge/sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "judge/text.h"
#include "toolchain/op_builder.h"
#include "toolchain/project_layout.h"
#include "toolchain/tokens.h"

namespace ascsim::judge {
namespace {

namespace fs = std::filesystem;
using toolchain::Token;

bool IsCmakeFile(const fs::path& path) {
  return path.filename() == "CMakeLists.txt" || path.filename() == "CMakePresets.json" ||
         path.extension() == ".cmake";
}

bool IsSourceName(const fs::path& path) {
  const std::string extension = path.extension();
  return std::ranges::count(std::to_array({".asc", ".cce", ".cpp", ".cc", ".cxx", ".h", ".hpp"}),
                            extension) != 0;
}

}  // namespace

std::vector<Token> TokensOf(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  std::vector<Token> tokens;
  for (const Token& token : toolchain::Tokenize(text)) {
    if (token.kind != Token::Kind::kDirective) {
      tokens.push_back(token);
      continue;
    }
    tokens.push_back({token.kind, token.text.substr(0, 1)});
    const std::vector<Token> inside = toolchain::Tokenize(token.text.substr(1));
    tokens.insert(tokens.end(), inside.begin(), inside.end());
  }
  return tokens;
}

int LineOf(std::string_view text, const char* place) {
  return 1 + static_cast<int>(std::count(text.data(), place, '\n'));
}

Sources::Sources(const std::string& path) : path_(path), build_path_(path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw std::invalid_argument(fmt::format("cannot open {}: {}", path, error.message()));
  if (fs::is_directory(status)) {
    fs::path folder = path;
    // A download has the entry one folder down.
    if (!toolchain::IsOpProject(path) && !fs::exists(folder / "kernel.asc") &&
        IsDirectory(folder / "code")) {
      build_path_ = path_ = folder /= "code";
    }
    is_project_ = toolchain::IsOpProject(path_);
    if (is_project_) {
      AddProject();
      return;
    }
    path_ = folder / "kernel.asc";
    if (!fs::exists(path_)) {
      throw std::invalid_argument(
          path + " holds neither a kernel.asc nor the folders op_host and op_kernel");
    }
  }
  // A compiler would take these for a flag, or for a file of flags.
  build_path_ =
      path_.starts_with('@') || path_.starts_with('-') ? (fs::path(".") / path_).string() : path_;
  AddWithIncludes(path_);
  AddWhatMacrosMayInclude();
  const bool has_entry = std::ranges::any_of(
      files_, [](const File& file) { return file.text.find("run_kernel") != std::string::npos; });
  if (!has_entry) {
    throw std::invalid_argument(
        path_ +
        " does not define run_kernel. Give a contest kernel.asc, or the folder that holds "
        "op_host and op_kernel; a program with its own main goes to `ascsim cc`");
  }
}

void Sources::AddProject() {
  const std::string folder = AbsolutePath(path_);
  include_folders_ = {folder + "/op_host", folder + "/op_kernel", folder};
  const std::vector<std::string> facts = toolchain::ProjectLayout(folder, {.seconds = 180}).Facts();
  for (size_t at = 0; at < facts.size(); ++at) {
    std::string fact = facts[at];
    if (fact.starts_with("-I")) include_folders_.push_back(fact.substr(2));
    if (at > 0 && (facts[at - 1] == "-I" || facts[at - 1] == "-isystem")) {
      include_folders_.push_back(fact);
    }
    if (const size_t start = fact.find(folder); start != std::string::npos) {
      fact.erase(start, folder.size());
    }
    cmake_facts_ += fact + '\n';
  }
  for (const char* part : {"op_host", "op_kernel"}) {
    for (const std::string& file : ListFiles(fs::path(path_) / part)) {
      if (IsSourceName(file)) AddWithIncludes(file);
    }
  }
  // CMake may name sources that lie elsewhere.
  for (size_t at = 1; at < facts.size(); ++at) {
    if (IsSourceName(facts[at])) AddIfFound(facts[at], folder + "/");
    if (facts[at - 1] != "base" || !IsDirectory(facts[at])) continue;
    for (const std::string& file : toolchain::ListCode(facts[at])) AddWithIncludes(file);
  }
  AddWhatMacrosMayInclude();
  for (const char* part : {"", "op_host", "op_kernel", "cmake"}) {
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(fs::path(path_) / part, absent)) {
      const fs::path& file = entry.path();
      if (IsCmakeFile(file) && IsFile(file)) cmake_files_.push_back({file, ReadFile(file)});
    }
  }
}

void Sources::AddIfFound(const std::string& name, const std::string& includer) {
  std::vector<std::string> folders = include_folders_;
  folders.insert(folders.begin(), fs::path(includer).parent_path());
  for (const fs::path folder : folders) {
    if (IsFile(folder / name)) return AddWithIncludes(folder / name);
  }
}

// Which file a macro names can depend on -D, so this takes each that it could: any that a string
// names, and the headers beside the includer.
void Sources::AddWhatMacrosMayInclude() {
  for (size_t next = 0; next < macro_includers_.size(); ++next) {
    const std::string includer = macro_includers_[next];
    for (size_t index = 0; index < files_.size(); ++index) {
      const std::string text = files_[index].text;
      for (const Token& token : TokensOf(text)) {
        if (!token.text.starts_with('"')) continue;
        AddIfFound(std::string(token.text.substr(1, token.text.size() - 2)), includer);
      }
    }
    const fs::path folder = fs::path(includer).parent_path();
    std::set<fs::path> headers;
    for (const auto& entry : fs::directory_iterator(fs::absolute(includer).parent_path())) {
      const fs::path& file = entry.path();
      if (file.extension() == ".h" && IsFile(file)) headers.insert(folder / file.filename());
    }
    for (const fs::path& header : headers) AddWithIncludes(header);
  }
}

void Sources::AddWithIncludes(const std::string& path) {
  if (!fs::is_regular_file(path)) throw std::invalid_argument(path + " is not a regular file");
  const auto is_same = [&](const File& file) { return fs::equivalent(file.path, path); };
  if (std::ranges::any_of(files_, is_same)) return;
  bytes_ += fs::file_size(path);
  if (bytes_ > kMostBytes) {
    throw std::invalid_argument(
        fmt::format("with {}, the sources pass the limit of {} MiB", path, kMostBytes >> 20));
  }
  const std::string bytes = ReadSource(path);
  std::string text = bytes;
  // A compiler ends a line at a lone carriage return too.
  for (size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  files_.push_back({path, text, text == bytes ? "" : bytes});
  const std::vector<Token> tokens = TokensOf(text);
  for (size_t i = 0; i + 2 < tokens.size(); ++i) {
    if (!tokens[i].Is("#") || !tokens[i + 1].Is("include")) continue;
    const std::string_view name = tokens[i + 2].text;
    const std::string_view rest(name.data() + 1);
    if (name.starts_with('"')) {
      AddIfFound(std::string(name.substr(1, name.size() - 2)), path);
    } else if (name != "<") {
      macro_includers_.push_back(path);
    } else if (!include_folders_.empty() || rest.starts_with('/')) {
      AddIfFound(std::string(rest.substr(0, rest.find('>'))),
                 include_folders_.empty() ? path : include_folders_[0] + "/");
    }
  }
}

std::string Sources::Hash() const {
  uint64_t hash = Digest("");
  for (const File& file : files_) hash = Digest(file.text + '\0', hash);
  return fmt::format("{:016x}", Digest(cmake_facts_, hash));
}

bool Sources::IsCurrent() const {
  const auto is_current = [](const File& file) {
    return IsFile(file.path) && ReadFile(file.path) == file.stored();
  };
  return std::ranges::all_of(files_, is_current) && std::ranges::all_of(cmake_files_, is_current);
}

NamedValues Sources::Files() const {
  const auto place_of = [](const fs::path& path) { return fs::absolute(path).lexically_normal(); };
  fs::path base =
      place_of(is_project_ ? fs::path(path_) / "op_host" : fs::path(path_)).parent_path();
  for (const File& file : files_) {
    while (*place_of(file.path).lexically_relative(base).begin() == "..") base = base.parent_path();
  }
  NamedValues files;
  for (const auto* list : {&files_, &cmake_files_}) {
    for (const File& file : *list)
      files[place_of(file.path).lexically_relative(base)] = file.stored();
  }
  return files;
}

void Sources::RequireMacro(std::string_view name) const {
  bool is_used = false;
  bool is_tested = false;
  std::string defined_at;
  for (const File& file : files_) {
    const std::vector<Token> tokens = TokensOf(file.text);
    for (size_t i = 2; i < tokens.size(); ++i) {
      if (!tokens[i].Is(name)) continue;
      const Token& before = tokens[i - 1];
      // `#ifndef TILE` and `#define TILE` give a default, which is no use of it.
      const bool guards_default = before.Is("ifndef") && i + 3 < tokens.size() &&
                                  tokens[i + 2].Is("define") && tokens[i + 3].Is(name);
      is_used = is_used || !(guards_default || before.Is("define"));
      is_tested = is_tested || before.Is("ifndef") || before.Is("ifdef") || before.Is("defined") ||
                  (before.Is("(") && tokens[i - 2].Is("defined"));
      const bool is_initialised = i + 2 < tokens.size() && tokens[i + 1].Is("=") &&
                                  !tokens[i + 2].Is("=") && before.kind == Token::Kind::kWord;
      if (defined_at.empty() && (before.Is("define") || is_initialised)) {
        defined_at = fmt::format("{}:{}", file.path, LineOf(file.text, tokens[i].text.data()));
      }
    }
  }
  if (!is_used)
    throw std::invalid_argument(
        fmt::format("-D {} changes nothing: {} never uses it", name, path_));
  if (!defined_at.empty() && !is_tested) {
    throw std::invalid_argument(
        fmt::format("{0} sets {1} itself, so -D cannot. Make it a default there:\n"
                    "  #ifndef {1}\n  #define {1} ...\n  #endif",
                    defined_at, name));
  }
}

Submission::Submission(const std::string& path) : sources(std::make_shared<Sources>(path)) {}

const std::string& Submission::path() const { return sources->path(); }
std::string Submission::Hash() const { return sources->Hash(); }
NamedValues Submission::Files() const { return sources->Files(); }
void Submission::RequireMacro(std::string_view name) const { sources->RequireMacro(name); }

}  // namespace ascsim::judge
