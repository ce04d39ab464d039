#include "toolchain/project_layout.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <sstream>
#include <stdexcept>

#include "host/ophost/description.h"
#include "system/errors.h"
#include "system/files.h"
#include "toolchain/installation.h"
#include "toolchain/tokens.h"

namespace ascsim::toolchain {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

// The toolkit's file name for an operator: LeakyReLUGrad gives leaky_re_lu_grad.
std::string SnakeCase(const std::string& name) {
  const auto is_upper = [&](size_t at) { return std::isupper(name[at] & 0xff) != 0; };
  std::string snake;
  for (size_t at = 0; at < name.size(); ++at) {
    if (at > 0 && is_upper(at) && name[at - 1] != '_' &&
        (!is_upper(at - 1) || std::islower(name[at + 1] & 0xff) != 0)) {
      snake += '_';
    }
    snake += static_cast<char>(std::tolower(name[at] & 0xff));
  }
  return snake;
}

bool HasWord(const std::string& text, const std::string& word) {
  const auto is_letter = [](char c) { return std::isalnum(c & 0xff) != 0 || c == '_'; };
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
    if ((at == 0 || !is_letter(text[at - 1])) && !is_letter(text[at + word.size()])) return true;
  }
  return false;
}

// `unit` is a family, as in ascend910b, or one of its chips.
bool IsUnitOf(const std::string& unit, Architecture architecture) {
  return op::IsChipOf(unit, static_cast<int>(architecture)) ||
         (architecture == Architecture::kDav2201 && LowerCase(unit).starts_with("ascend310b"));
}

// Takes the flags that change what the code means, and returns the others.
Words TakeFlags(const Words& given, Words& flags) {
  Words left_out;
  for (size_t at = 0; at < given.size(); ++at) {
    const std::string& flag = given[at];
    const bool has_value = flag == "-D" || flag == "-U" || flag == "-I" || flag == "-include" ||
                           flag == "-isystem" || flag == "-mllvm";
    Words words = {flag};
    if (has_value && at + 1 < given.size()) words.push_back(given[++at]);
    const bool is_taken =
        std::ranges::any_of(std::array{"-D", "-U", "-I", "-include", "-isystem", "--cce-"},
                            [&](const char* start) { return flag.starts_with(start); }) &&
        words.back().find("$<") == std::string::npos;
    Words& list = is_taken ? flags : left_out;
    list.insert(list.end(), words.begin(), words.end());
  }
  return left_out;
}

// CMake's first error, on one line.
std::string FirstError(const std::string& output) {
  const size_t start = std::min(output.find("CMake Error"), output.size());
  const size_t end = std::min(output.find("\n\n", start), output.find("Call Stack", start));
  std::istringstream text(output.substr(start, end - start));
  Words words;
  for (std::string word; text >> word;) words.push_back(word);
  return fmt::to_string(fmt::join(words, " "));
}

// With no word from CMake: every source, but not a copy in a subfolder of one at the top.
Words ListHostSources(const std::string& folder) {
  Words sources;
  std::map<fs::path, std::string> by_name;
  for (const std::string& path : ListCode(folder)) {
    if (!IsSourceFile(path)) continue;
    const auto [first, is_new] = by_name.emplace(fs::path(path).filename(), path);
    if (is_new) sources.push_back(path);
    if (is_new || fs::path(first->second).parent_path() == folder) continue;
    throw std::invalid_argument(
        fmt::format("either of these could be meant; name one in {}/CMakeLists.txt:\n  {}\n  {}",
                    folder, first->second, path));
  }
  return sources;
}

// For a project that does not keep to the toolkit's rule.
std::string GuessKernelFile(const std::string& folder, const std::string& op_name) {
  Words kernels;
  Words named;
  for (const std::string& path : ListCode(folder)) {
    const std::string text = IsSourceFile(path) ? ReadSource(path) : "";
    if (!HasWord(text, "__global__")) continue;
    kernels.push_back(path);
    if (HasWord(BareName(fs::path(path).filename().string() + " " + text), BareName(op_name))) {
      named.push_back(path);
    }
  }
  if (kernels.empty()) {
    throw std::invalid_argument("no source in " + folder + " defines a __global__ function");
  }
  const Words& candidates = named.empty() ? kernels : named;
  if (candidates.size() == 1) return candidates[0];
  throw std::invalid_argument(
      fmt::format("any of these could be the kernel of {}; call it {}/{}.cpp, or name it with "
                  "npu_op_kernel_sources:\n  {}",
                  op_name, folder, SnakeCase(op_name), fmt::join(candidates, "\n  ")));
}

}  // namespace

bool IsSourceFile(const std::string& path) {
  const fs::path extension = fs::path(path).extension();
  return extension == ".cpp" || extension == ".cc" || extension == ".asc";
}

std::vector<std::string> ListCode(const std::string& folder) {
  Words files = ListFiles(folder);
  // Editors and notebooks leave copies in hidden folders.
  std::erase_if(files, [&](const std::string& path) {
    return path.find("/.", folder.size()) != std::string::npos ||
           !(path.ends_with(".h") || path.ends_with(".hpp") || IsSourceFile(path));
  });
  std::ranges::stable_sort(files, {},
                           [](const std::string& path) { return std::ranges::count(path, '/'); });
  return files;
}

ProjectLayout::ProjectLayout(std::string directory, const Limits& limits)
    : directory_(std::move(directory)),
      limits_(limits),
      repository_(OpRepository::Around(directory_)) {
  // A root that needs more than the toolkit may still have an op_kernel that does not.
  if (!Configure(directory_)) Configure(directory_ + "/op_kernel");
  for (const Record& skipped : Records("skipped")) {
    std::string note =
        fmt::format("{} is not run, as ascsim only reads {}", skipped[0], skipped.back());
    if (std::ranges::count(notes_, note) == 0) notes_.push_back(std::move(note));
  }
}

bool ProjectLayout::Configure(const std::string& start) {
  if (!IsFile(start + "/CMakeLists.txt")) return false;
  const std::string cmake = FindOnPath("cmake");
  if (cmake.empty()) {
    throw Unavailable("cmake is not on PATH; it is needed to read " + start + "/CMakeLists.txt");
  }
  const TemporaryDirectory scratch;
  const std::string record = scratch / "record";
  WriteFile(record, "");
  const Outcome outcome =
      Run({.arguments = {cmake, "-Wno-dev", "-G", "Unix Makefiles", "-S",
                         FindInstallation().library_directory + "/ascsim/project_reader", "-B",
                         scratch / "build", "-DASCSIM_PROJECT=" + directory_,
                         "-DASCSIM_START=" + start, "-DASCSIM_RECORD=" + record},
           .capture = Command::Capture::kEverything,
           .limits = limits_});
  const std::string error = FirstError(outcome.output);
  if (outcome.signal != 0 || error.empty()) {
    throw Unavailable(fmt::format("cmake {} on {}", HowItEnded(outcome, limits_), start));
  }
  if (error.find("Parse error") != std::string::npos ||
      error.find("not properly nested") != std::string::npos) {
    throw std::invalid_argument(error);
  }

  std::istringstream lines(ReadFile(record));
  for (std::string line; std::getline(lines, line);) {
    // What the toolkit would generate, or find among its own files, is not the project's.
    std::istringstream fields(line);
    Record& fact = records_.emplace_back();
    for (std::string field; std::getline(fields, field, '\t');) {
      if (field.find(scratch.path()) == std::string::npos) fact.push_back(field);
    }
  }
  if (error.ends_with("The project has been read.")) return true;
  notes_.push_back("sources and flags that come after this may be missed: " + error);
  return false;
}

std::vector<ProjectLayout::Record> ProjectLayout::Records(const char* kind) const {
  std::vector<Record> found;
  for (const Record& record : records_) {
    if (record.size() > 1 && record[0] == kind)
      found.emplace_back(record.begin() + 1, record.end());
  }
  return found;
}

std::vector<std::string> ProjectLayout::Facts() const {
  Words facts;
  for (const Record& record : records_) {
    if (record.size() > 1) facts.insert(facts.end(), record.begin(), record.end());
  }
  return facts;
}

// One chip's come first: its key template then holds, where the others bring one too.
std::vector<std::string> ProjectLayout::NamedHostSources(Architecture architecture) const {
  Words sources;
  const auto add = [&](const std::string& path) {
    if (IsSourceFile(path) && std::ranges::count(sources, path) == 0) sources.push_back(path);
  };
  for (const Record& record : Records("chip-host")) {
    if (IsUnitOf(record[0], architecture)) add(record.back());
  }
  for (const Record& record : Records("host")) add(record[0]);
  return sources;
}

std::vector<std::string> ProjectLayout::SharedHostSources(Architecture architecture) const {
  if (!repository_) return {};
  Words sources;
  Words folders = {directory_};
  const auto add_needs = [&](const ProjectLayout& layout) {
    for (const Record& record : layout.Records("needs")) {
      const std::string folder = repository_->FindOperator(record[0]);
      if (!folder.empty() && std::ranges::count(folders, folder) == 0) folders.push_back(folder);
    }
  };
  add_needs(*this);
  for (size_t at = 1; at < folders.size(); ++at) {
    const ProjectLayout needed(folders[at], limits_);
    std::ranges::copy(needed.NamedHostSources(architecture), std::back_inserter(sources));
    add_needs(needed);
  }
  std::ranges::copy(repository_->CommonSources(), std::back_inserter(sources));
  return sources;
}

ProjectPart ProjectLayout::Host(const std::string& op_name, Architecture architecture) const {
  ProjectPart host{NamedHostSources(architecture), repository_ ? repository_->HostFlags() : Words(),
                   notes_};
  for (const Record& record : Records("needs")) {
    const std::string folder = repository_ ? repository_->FindOperator(record[0]) : "";
    if (!folder.empty()) host.flags.push_back("-I" + folder + "/op_host");
  }
  // Such a folder has one operator, whose sources need not name it.
  const bool has_one_operator = !Records("repository").empty();
  if (host.sources.empty()) host.sources = ListHostSources(directory_ + "/op_host");
  std::erase_if(host.sources, [&](const std::string& path) {
    const std::string text = ReadSource(path);
    // The aclnn layer calls the operator from outside, as `ascsim op` does.
    const bool is_aclnn = fs::path(path).filename().string().starts_with("aclnn_") ||
                          text.find("\"opdev/") != std::string::npos ||
                          text.find("<opdev/") != std::string::npos;
    return !has_one_operator && (is_aclnn || (!op_name.empty() && !HasWord(text, op_name)));
  });
  if (host.sources.empty()) {
    throw std::invalid_argument(fmt::format("{}/op_host has no C++ source{}", directory_,
                                            op_name.empty() ? "" : " that names " + op_name));
  }
  Words left_out;
  for (const Record& record : Records("host-flags")) {
    for (const std::string& flag : TakeFlags(record, host.flags)) left_out.push_back(flag);
  }
  if (!left_out.empty()) {
    host.notes.push_back(
        fmt::format("the host side is built without {}", fmt::join(left_out, " ")));
  }
  return host;
}

std::string ProjectLayout::KernelFile(const std::string& op_name, Architecture architecture,
                                      const std::string& stem, Words& notes) const {
  const std::vector<Record> bases = Records("base");
  const std::string base = bases.empty() ? directory_ + "/op_kernel" : bases[0][0];
  Words for_chip;
  Words for_any_chip;
  for (const Record& record : Records("kernel")) {
    if (record.size() != 3 || (record[0] != op_name && record[0] != "ALL")) continue;
    if (record[1] != "ALL" && !IsUnitOf(record[1], architecture)) continue;
    Words& named = record[1] == "ALL" ? for_any_chip : for_chip;
    const std::string path = AbsolutePath(base + "/" + record[2]);
    if (std::ranges::count(named, path) == 0) named.push_back(path);
  }
  const Words& named = for_chip.empty() ? for_any_chip : for_chip;
  if (named.size() > 1) {
    throw std::invalid_argument(fmt::format("the project names several kernels for {}:\n  {}",
                                            op_name, fmt::join(named, "\n  ")));
  }
  if (!named.empty() && !IsFile(named[0])) {
    throw std::invalid_argument(named[0] +
                                ", which the project's CMake files name, does not exist");
  }
  if (!named.empty()) return named[0];

  std::string usual =
      AbsolutePath(base + "/" + (stem.empty() ? SnakeCase(op_name) : stem) + ".cpp");
  if (IsFile(usual)) return usual;
  // A repository names the kernel after the operator's folder.
  std::string after_folder = base + "/" + fs::path(directory_).filename().string() + ".cpp";
  if (!Records("repository").empty() && IsFile(after_folder)) return after_folder;
  std::string guess = GuessKernelFile(base, op_name);
  notes.push_back(fmt::format("the kernel is taken from {}; CANN would look for {}", guess, usual));
  return guess;
}

ProjectPart ProjectLayout::Kernel(const std::string& op_name, Architecture architecture,
                                  const std::string& stem) const {
  ProjectPart kernel;
  kernel.sources = {KernelFile(op_name, architecture, stem, kernel.notes)};
  ReadSource(kernel.sources[0]);

  // The toolkit keeps one list for each pair of operator and chip, either of which may be ALL, and
  // joins the four in this order. A second list for a pair replaces the first.
  Words lists[4];
  for (const Record& record : Records("kernel-flags")) {
    if (record.size() < 3) continue;
    const bool is_any_op = BareName(record[0]) == "all";
    const bool is_any_chip = record[1] == "ALL";
    if (!is_any_op && record[0] != op_name) continue;
    if (!is_any_chip && !IsUnitOf(record[1], architecture)) continue;
    const Words given(record.begin() + 2, record.end());
    // These go to the toolkit's driver, and leave the compiler's list as it is.
    const auto is_for_driver = [](const std::string& flag) {
      return flag.starts_with("--") && !flag.starts_with("--cce-");
    };
    Words& list = lists[(is_any_op ? 0 : 2) + (is_any_chip ? 1 : 0)];
    if (std::ranges::all_of(given, is_for_driver)) {
      list.insert(list.end(), given.begin(), given.end());
      continue;
    }
    Words lost = list;
    std::erase_if(lost, [&](const std::string& flag) { return std::ranges::count(given, flag); });
    if (!lost.empty()) {
      kernel.notes.push_back(
          fmt::format("the kernel is built without {}: in CANN, a later call for the same operator "
                      "and chip replaces its options",
                      fmt::join(lost, " ")));
    }
    list = given;
  }
  if (repository_ && std::ranges::all_of(lists, &Words::empty)) {
    lists[0] = repository_->KernelFlags(op_name, architecture);
  }
  for (const Words& list : lists) {
    const Words left_out = TakeFlags(list, kernel.flags);
    if (left_out.empty()) continue;
    kernel.notes.push_back(fmt::format("the kernel is built without {}", fmt::join(left_out, " ")));
  }
  return kernel;
}

}  // namespace ascsim::toolchain
