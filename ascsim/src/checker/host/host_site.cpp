#include "checker/host/host_site.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string_view>
#include <utility>

#include "checker/reporter.h"

namespace ascsim {
namespace {

using Line = ProgramLine;

// The run-time's own frames come first, and the C and C++ libraries' lie between the program's.
bool IsProgramsModule(std::string_view path, const void* base) {
  Dl_info own{};
  dladdr(reinterpret_cast<const void*>(&CurrentHostSite), &own);
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (base == own.dli_fbase && name.starts_with("libascsim.")) return false;
  return !name.starts_with("libc.so") && !name.starts_with("libstdc++.so") &&
         !name.starts_with("libasan.so") && !name.starts_with("libtsan.so");
}

bool IsProgramsFile(std::string_view path) {
  constexpr std::string_view kOthers[] = {"/include/c++/", "/usr/include/", "/ascsim/include/",
                                          "/ascsim/src/"};
  return std::ranges::none_of(
      kOthers, [&](std::string_view part) { return path.find(part) != std::string_view::npos; });
}

std::map<void*, std::vector<Line>>& KnownLines() {
  static auto* const known = new std::map<void*, std::vector<Line>>;
  return *known;
}

struct Query {
  uintptr_t offset;
  std::vector<Line>* lines;
};

// addr2line comes with the linker. It prints each address, and then "FILE:LINE" for each function
// that is inlined there.
void AskAddr2line(const char* module, std::span<const Query> queries) {
  // By its descriptor, so that the shell never sees the module's name.
  const int file = open(module, O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  std::string command =
      fmt::format("addr2line 2>/dev/null -a -i -e /proc/{}/fd/{}", getpid(), file);
  for (const Query& query : queries) command += fmt::format(" {:#x}", query.offset);
  if (FILE* answer = popen(command.c_str(), "re")) {  // NOLINT(bugprone-command-processor)
    size_t answered = 0;
    for (char text[8192]; std::fgets(text, sizeof text, answer) != nullptr;) {
      const std::string_view row = text;
      const size_t colon = row.rfind(':');
      if (colon == std::string_view::npos) answered += row.starts_with("0x") ? 1 : 0;
      if (colon == std::string_view::npos || answered == 0 || answered > queries.size()) continue;
      const auto number = static_cast<int>(std::strtol(text + colon + 1, nullptr, 10));
      const std::string_view path = row.substr(0, colon);
      if (number > 0 && IsProgramsFile(path))
        queries[answered - 1].lines->push_back({std::string(path), number});
    }
    pclose(answer);
  }
  close(file);
}

void LookUp(std::span<void* const> frames, bool are_return_addresses) {
  constexpr size_t kMostInOneCommand = 4096;
  std::map<std::string, std::vector<Query>> by_module;
  for (void* frame : frames) {
    const auto [entry, is_new] = KnownLines().try_emplace(frame);
    Dl_info info{};
    void* module = nullptr;
    if (!is_new || dladdr1(frame, &info, &module, RTLD_DL_LINKMAP) == 0) continue;
    const link_map& map = *static_cast<const link_map*>(module);
    if (!IsProgramsModule(map.l_name, info.dli_fbase)) continue;
    by_module[*map.l_name != '\0' ? map.l_name : "/proc/self/exe"].push_back(
        {reinterpret_cast<uintptr_t>(frame) - map.l_addr - (are_return_addresses ? 1 : 0),
         &entry->second});
  }
  for (const auto& [module, queries] : by_module) {
    for (size_t first = 0; first < queries.size(); first += kMostInOneCommand) {
      AskAddr2line(module.c_str(), std::span(queries).subspan(
                                       first, std::min(kMostInOneCommand, queries.size() - first)));
    }
  }
}

const std::vector<Line>& LinesAt(void* frame, bool is_return_address) {
  LookUp({&frame, 1}, is_return_address);
  return KnownLines()[frame];
}

// A frame that a signal interrupted follows that of the C library's return from the handler, and
// holds the address of the instruction itself.
bool IsSignalReturn(void* frame) {
  struct sigaction action {};
  sigaction(SIGSEGV, nullptr, &action);
  return frame == reinterpret_cast<void*>(action.sa_restorer);
}

// Innermost first.
std::vector<Line> LinesOf(const HostSite& site, size_t most) {
  std::vector<Line> lines;
  void* inner = nullptr;
  for (void* frame : site.frames) {
    if (frame == nullptr || lines.size() >= most) break;
    const std::vector<Line>& found = LinesAt(frame, inner == nullptr || !IsSignalReturn(inner));
    lines.insert(lines.end(), found.begin(), found.end());
    inner = frame;
  }
  if (lines.size() > most) lines.resize(most);
  if (lines.empty() && site.line.line > 0) lines.push_back({site.line.file, site.line.line});
  return lines;
}

}  // namespace

const std::vector<ProgramLine>& ProgramLinesAt(void* return_address) {
  return LinesAt(return_address, true);
}

void LookUpProgramLines(std::span<void* const> return_addresses) { LookUp(return_addresses, true); }

std::string Places(std::span<const ProgramLine> lines) {
  std::string text;
  for (const Line& line : lines) {
    text += (text.empty() ? "" : ", from ") + Place(SourceLine{line.file.c_str(), line.number});
  }
  return text;
}

HostSite CurrentHostSite() {
  HostSite site;
  backtrace(site.frames.data(), static_cast<int>(site.frames.size()));
  return site;
}

std::string Place(const HostSite& site) {
  const std::string text = Places(LinesOf(site, 2));
  return text.empty() ? program_invocation_short_name : text;
}

Finding MakeFinding(FindingId id, Severity severity, const HostSite& site, std::string message,
                    std::string fix, std::vector<std::string> notes) {
  std::vector<Line> lines = LinesOf(site, 1);
  if (lines.empty()) {
    lines.push_back({program_invocation_short_name, 0});
    notes.emplace_back("build the host's code with -g to see its lines");
  }
  return {id,
          severity,
          lines[0].file,
          lines[0].number,
          std::move(message),
          std::move(notes),
          std::move(fix)};
}

}  // namespace ascsim
