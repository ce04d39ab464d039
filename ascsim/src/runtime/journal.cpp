// An entry is the CBOR array [kind, process, thread, content]. Unlike JSON, that takes any bytes as
// a file's name, and keeps every double.
#include "runtime/journal.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <system_error>

#include "chips/chip.h"
#include "profile/profile.h"

namespace ascsim {

using Json = nlohmann::json;

// A struct as the array of its fields. Binding them by position makes the compiler count them.
#define FIELDS(Struct, ...)                                \
  static void to_json(Json& json, const Struct& whole) {   \
    const auto& [__VA_ARGS__] = whole;                     \
    json = std::tie(__VA_ARGS__);                          \
  }                                                        \
  static void from_json(const Json& json, Struct& whole) { \
    auto& [__VA_ARGS__] = whole;                           \
    ReadEach(json, __VA_ARGS__);                           \
  }

template <class... Fields>
static void ReadEach(const Json& json, Fields&... fields) {
  size_t index = 0;
  (json.at(index++).get_to(fields), ...);
}

static void to_json(Json& json, const Chip* const& chip) { json = chip->name; }
static void from_json(const Json& json, const Chip*& chip) {
  chip = &FindChip(json.get<std::string>());
}
static void from_json(const Json& json, PerPipe<double>& times) {
  json.get_to<std::array<double, kPipeCount>>(times);
}

FIELDS(Finding, id, severity, file, line, message, notes, fix)
FIELDS(UnfinishedLaunch, kernel, file, line)
FIELDS(ModelledTime, task, error, vec, scalar, mte2, mte3, cube, bytes)
FIELDS(CoreMix, cube, vector)
FIELDS(Traffic, copies, bytes, hits, misses)
FIELDS(VectorUsage, f32, f16, i32, i16, start_up, reads, writes, stall, slow, operations, in, out)
FIELDS(BlockProfile, is_cube, core, start, end, busy, wait, code, fetch, in, out, hbm_in, hbm_out,
       vector)
FIELDS(LineProfile, file, line, call, pipe, calls, drains, busy, bytes, misaligned, is_on_cube,
       bypasses, sets_up, is_start_up, is_scalar_code, is_approximate, alternates, turn, callers)
FIELDS(PipeWait, is_on_cube, pipe, awaited, is_for_room, line, us)
FIELDS(BankConflict::Operand, name, address)
FIELDS(BufferProfile, name, address, bytes, file, line)
FIELDS(BankConflict, line, first, second, is_written, lost)
FIELDS(TimelineSpan, block, line, start, end, busy, count)
FIELDS(LaunchProfile, kernel, chip, mhz, cache, warm_ups, vf_fusion, loads_tiling, unified_bytes,
       time, mix, cores, floor, blocks, lines, waits, buffers, conflicts, timeline, is_cut)

namespace {

enum class Entry : uint8_t { kStart, kEnd, kFinding, kProfile, kClose };

std::string Encode(Entry kind, Json content = {}) {
  std::string bytes;
  Json::to_cbor(Json::array({kind, getpid(), gettid(), std::move(content)}), bytes);
  return bytes;
}

// Past a limit on file sizes, a write then fails instead of ending the program.
class FileSizeSignalHeld {
 public:
  FileSizeSignalHeld() {
    sigemptyset(&held_);
    sigaddset(&held_, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &held_, &before_);
  }
  ~FileSizeSignalHeld() {
    const timespec at_once{};
    sigtimedwait(&held_, nullptr, &at_once);
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
  }
  FileSizeSignalHeld(const FileSizeSignalHeld&) = delete;
  FileSizeSignalHeld& operator=(const FileSizeSignalHeld&) = delete;

 private:
  sigset_t held_{};
  sigset_t before_{};
};

}  // namespace

// One write to a file that is open for appending is never mixed with another process's. The file
// is opened each time, since a program may close descriptors that it does not know.
void JournalWriter::Append(std::string_view entries) const {
  const FileSizeSignalHeld held;
  const int file = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0 && errno == ENOENT) return;  // This process has outlived the run.
  int error = file < 0 ? errno : 0;
  while (error == 0 && !entries.empty()) {
    const ssize_t written = write(file, entries.data(), entries.size());
    if (written < 0) error = errno;
    if (written > 0) entries.remove_prefix(written);
  }
  if (file >= 0) close(file);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot record the run in " + path_);
}

void JournalWriter::StartLaunch(const KernelCall& call, const SessionOptions& options) const {
  const UnfinishedLaunch launch{call.name, call.where.file, call.where.line};
  Append(Encode(Entry::kStart, Json::array({launch, options.check, options.compute_values})));
}

void JournalWriter::EndLaunch() const { Append(Encode(Entry::kEnd)); }
void JournalWriter::Add(const Finding& finding) const { Append(Encode(Entry::kFinding, finding)); }
void JournalWriter::Add(const LaunchProfile& profile) const {
  Append(Encode(Entry::kProfile, profile));
}
void JournalWriter::Close() const { Append(Encode(Entry::kClose)); }

RunRecord ReadJournal(const std::string& entries) {
  RunRecord record;
  std::map<std::pair<int, int>, UnfinishedLaunch> running;  // By process and thread.
  std::set<std::string> described;
  TimelineLimit limit;
  for (std::istringstream stream(entries); stream.peek() != EOF;) {
    try {
      const Json entry = Json::from_cbor(stream, /*strict=*/false);
      const std::pair<int, int> thread(entry.at(1), entry.at(2));
      const Json& content = entry.at(3);
      switch (entry.at(0).get<Entry>()) {
        case Entry::kStart:
          ++record.launches;
          content.at(0).get_to(running[thread]);
          record.was_checked &= content.at(1).get<bool>();
          record.has_values &= content.at(2).get<bool>();
          break;
        case Entry::kEnd:
          running.erase(thread);
          break;
        case Entry::kFinding:  // A program that is run twice says the same twice.
          if (auto finding = content.get<Finding>(); described.insert(Describe(finding)).second) {
            record.findings.push_back(std::move(finding));
          }
          break;
        case Entry::kProfile:
          limit.Apply(record.profiles.emplace_back(content.get<LaunchProfile>()));
          break;
        case Entry::kClose:
          std::erase_if(running,
                        [&](const auto& each) { return each.first.first == thread.first; });
          break;
      }
    } catch (const std::exception&) {  // An entry was cut short, and others may follow it.
      record.is_whole = false;
      return record;
    }
  }
  for (auto& [thread, launch] : running) record.unfinished.push_back(std::move(launch));
  return record;
}

std::string ReportJson(const RunRecord& record, const std::optional<std::string>& error) {
  Json report = Json::parse(ToJson(record.findings));
  report["launches"] = record.launches;
  report["checked"] = record.launches > 0 && record.was_checked;
  report["values"] = record.launches > 0 && record.has_values;
  report["error"] = error ? Json(*error) : Json();
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace ascsim
