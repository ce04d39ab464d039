#include "judge/build_cache.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>

#include "judge/text.h"
#include "system/process.h"
#include "toolchain/installation.h"

namespace ascsim::judge {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kMostBytes = uintmax_t{512} << 20;
constexpr std::string_view kExtension = ".ascsim-build";

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string Folder() {
  // Headers that these bring in are not among the sources.
  if (!(Variable("CPATH") + Variable("CPLUS_INCLUDE_PATH")).empty()) return "";
  if (const std::string named = Variable("ASCSIM_BUILD_CACHE"); !named.empty()) {
    return named == "off" ? "" : named;
  }
  if (!Variable("XDG_CACHE_HOME").empty()) return Variable("XDG_CACHE_HOME") + "/ascsim";
  return Variable("HOME").empty() ? "" : Variable("HOME") + "/.cache/ascsim";
}

std::string Stamp(const std::string& path) {
  std::error_code absent;
  return fmt::format("{} {} {}\n", path, fs::file_size(path, absent),
                     fs::last_write_time(path, absent).time_since_epoch().count());
}

uint64_t ToolsDigest() {
  const toolchain::Installation installation = toolchain::FindInstallation();
  const std::string clang = toolchain::FindClang();
  const std::string& libraries = installation.library_directory;
  uint64_t digest = Digest("");
  for (const std::string& file :
       {clang.find('/') == clang.npos ? FindOnPath(clang) : clang, installation.frontend,
        installation.worker, libraries + "/libascsim.so",
        fs::read_symlink("/proc/self/exe").string()}) {
    digest = Digest(Stamp(file), digest);
  }
  for (const std::string& folder : {installation.include_directory, libraries + "/ascsim/direct"}) {
    for (const std::string& file : ListFiles(folder)) digest = Digest(Stamp(file), digest);
  }
  return digest;
}

// Those that were used longest ago go first.
void Trim(const std::string& folder) {
  std::vector<std::tuple<fs::file_time_type, uintmax_t, fs::path>> entries;
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, gone)) {
    if (entry.path().extension() != kExtension) continue;
    const uintmax_t bytes = entry.file_size(gone);
    if (!gone) entries.emplace_back(entry.last_write_time(gone), bytes, entry.path());
  }
  std::ranges::sort(entries, std::greater());
  uintmax_t total = 0;
  for (const auto& [time, bytes, path] : entries) {
    total += bytes;
    if (total > kMostBytes) fs::remove(path, gone);
  }
}

}  // namespace

BuildCache::BuildCache(const Sources& sources, const std::vector<std::string>& flags)
    : sources_(sources), folder_(Folder()) {
  // A macro may name a header from anywhere.
  const auto may_name_file = [](const std::string& flag) {
    return flag.find_first_of("\"<") != flag.npos;
  };
  if (std::ranges::any_of(flags, may_name_file)) folder_.clear();
  if (folder_.empty()) return;
  // A library has its sources' paths in it, for findings.
  key_ = fmt::format("{:x}\n{}\n{}\n{}\n", ToolsDigest(), sources.Hash(), fmt::join(flags, "\n"),
                     AbsolutePath(sources.path()));
  for (const Sources::File& file : sources.files()) key_ += file.path + '\n';
  key_ += sources.snapshot_root().empty() ? "in place\n" : "snapshot\n";
}

std::string BuildCache::PathOf(const std::string& part) const {
  return fmt::format("{}/{:016x}{}", folder_, Digest(key_ + part), kExtension);
}

// A file has a digest of the rest, then the key and each string, after its length and a line end.
std::optional<BuildCache::Entry> BuildCache::Find(const std::string& part) const {
  if (folder_.empty() || !IsFile(PathOf(part))) return std::nullopt;
  std::string text;
  try {
    text = ReadFile(PathOf(part));
  } catch (const std::exception&) {
    return std::nullopt;
  }
  std::string_view rest = std::string_view(text).substr(std::min<size_t>(16, text.size()));
  if (!text.starts_with(fmt::format("{:016x}", Digest(rest)))) return std::nullopt;
  Entry entry;
  while (!rest.empty()) {
    size_t length = 0;
    rest.remove_prefix(std::from_chars(rest.begin(), rest.end(), length).ptr - rest.begin());
    if (length >= rest.size()) return std::nullopt;
    entry.emplace_back(rest.substr(1, length));
    rest.remove_prefix(1 + length);
  }
  if (entry.empty() || entry[0] != key_ + part) return std::nullopt;
  entry.erase(entry.begin());
  std::error_code read_only;
  fs::last_write_time(PathOf(part), fs::file_time_type::clock::now(), read_only);
  return entry;
}

void BuildCache::Store(const std::string& part, const Entry& entry) const {
  std::string text = fmt::format("{}\n{}{}", key_.size() + part.size(), key_, part);
  for (const std::string& each : entry) text += fmt::format("{}\n{}", each.size(), each);
  try {
    // A source that was saved during the build may be in it.
    if (folder_.empty() || (sources_.snapshot_root().empty() && !sources_.IsCurrent())) return;
    CreateDirectories(folder_);
    WriteFile(PathOf(part), fmt::format("{:016x}{}", Digest(text), text));
    Trim(folder_);
  } catch (const std::exception&) {
    return;
  }
}

}  // namespace ascsim::judge
