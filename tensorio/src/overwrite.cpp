#include "tensorio/overwrite.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "formats.h"

namespace tensorio {
namespace {

namespace fs = std::filesystem;

// A trial's cases come before its hash, and may be many.
constexpr uint64_t kSampleBytes = 1 << 20;

bool Holds(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

bool IsTrialLog(std::string_view start) {
  // A run that was killed may have left only the start of a line.
  constexpr std::string_view kOpening = "{\"cases\":[";
  if (start.starts_with(kOpening) || kOpening.starts_with(start)) return true;
  if (start.find_first_not_of(" \t\r\n") == start.npos) return true;
  const std::size_t hash = start.find("\"source_hash\"");
  if (hash == start.npos) return false;
  const std::string_view line = start.substr(start.rfind('\n', hash) + 1);
  return line.starts_with('{') || line.starts_with("\xef\xbb\xbf{");
}

bool IsCompilerText(const std::string& path, std::string_view start) {
  if (start.starts_with("# 0 \"") || start.starts_with("# 1 \"")) return true;
  constexpr std::array kSources = {".asc", ".cce", ".cpp", ".cc",    ".cxx", ".c",
                                   ".h",   ".hpp", ".inc", ".cmake", ".py",  ".sh"};
  const fs::path target = fs::canonical(path);
  return start.find('\0') == start.npos && target.filename() != "CMakeLists.txt" &&
         std::ranges::count(kSources, target.extension().string()) == 0;
}

bool IsTensor(const InputFile& file) {
  const Format named = FormatForWriting(file.path());
  // Any bytes are raw values, so a link is taken by the name that it leads to.
  const fs::path target = FollowLinks(file.path());
  if (named == Format::kRaw && target.has_extension() &&
      target.extension() != fs::path(file.path()).extension()) {
    return false;
  }
  try {
    return DetectFormat(file) == named;
  } catch (const FileError&) {
    return false;
  }
}

// What `file` ought to be, if it is not that.
std::string_view Mismatch(const InputFile& file, FileKind kind) {
  const std::string start = file.ReadText(0, std::min(file.size(), kSampleBytes));
  switch (kind) {
    case FileKind::kTensor:
      return IsTensor(file) ? "" : "a tensor in the format of its extension";
    case FileKind::kReport:
      return start.starts_with('{') && Holds(start, "\"findings\"") &&
                     !Holds(start, "\"source_hash\"")
                 ? ""
                 : "a report of findings";
    case FileKind::kPlot:
      return start.starts_with('<') && Holds(start.substr(0, 1024), "<svg") ? "" : "an SVG plot";
    case FileKind::kPage:
      return Holds(start.substr(0, 1024), "<meta name=generator content=ogive>") ? ""
                                                                                 : "a page of ours";
    case FileKind::kTrialLog:
      return IsTrialLog(start) ? "" : "a trial log in UTF-8";
    case FileKind::kProgram:
      return start.starts_with("\177ELF") || start.starts_with("!<arch>") ||
                     start.starts_with("BC\xc0\xde")
                 ? ""
                 : "a program, an object or a library";
    case FileKind::kCompilerText:
      return IsCompilerText(file.path(), start) ? "" : "a compiler's output";
  }
  return "";
}

}  // namespace

bool IsSameFile(const std::string& first, const std::string& second) {
  if (first.empty() || second.empty()) return false;
  std::error_code error;
  if (fs::equivalent(first, second, error)) return true;
  const fs::path place = fs::weakly_canonical(fs::absolute(FollowLinks(first)), error);
  return !error && place == fs::weakly_canonical(fs::absolute(FollowLinks(second)), error);
}

bool IsStream(const std::string& path) {
  std::error_code absent;
  // /dev/stdout may lead to a file, but one that the user chose in the shell.
  return fs::is_other(path, absent) || path.starts_with("/dev/std") || path.starts_with("/dev/fd/");
}

void RequireSafeOutput(const std::string& path, FileKind kind,
                       const std::vector<std::string>& others) {
  if (IsStream(path)) return;
  std::error_code absent;
  for (const std::string& other : others) {
    if (!IsSameFile(path, other)) continue;
    throw FileError(path, fmt::format("{}is also an input or another output of this command; "
                                      "choose another name",
                                      other == path ? "" : "as " + other + ", it "));
  }
  if (!fs::exists(path, absent)) return;
  const InputFile file(path);
  const std::string_view wanted = file.size() == 0 ? "" : Mismatch(file, kind);
  if (wanted.empty()) return;
  throw FileError(path,
                  fmt::format("exists and is not {}; choose another name, or remove it", wanted));
}

}  // namespace tensorio
