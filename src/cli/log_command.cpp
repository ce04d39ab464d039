#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>
#include <filesystem>
#include <memory>

#include "cli/commands.h"
#include "cli/kernel_job.h"
#include "core/names.h"

namespace ogive::cli {
namespace {

using Row = std::vector<std::string>;

constexpr std::size_t kMostListedLines = 10000;

// A note may hold anything; it must neither break its row nor steer the terminal.
std::string OneLine(std::string text) {
  for (char& c : text) {
    if ((c >= 0 && c < ' ') || c == 0x7f) c = ' ';
  }
  return text;
}

std::string WithValues(std::string text, const NamedValues& values) {
  for (const auto& [name, value] : values) text.append(" ").append(name).append("=").append(value);
  return text;
}

const char* VerdictText(const judge::Trial& trial) {
  if (!trial.compiled) return "does not compile";
  if (!trial.passes_judge) {
    if (!trial.passes_listed.value_or(false)) return "fails";
    return trial.tried == "passes_listed" ? "passes listed" : "passes listed, fails";
  }
  if (trial.tried != "correct") return "passes";
  return trial.correct ? "passes, correct" : "passes, not correct";
}

std::string RealText(const judge::Trial& trial) {
  if (!trial.real) return "";
  const auto& [status, task_us, score] = *trial.real;
  return status + (task_us.empty() ? "" : fmt::format(", {} us", fmt::join(task_us, " "))) +
         (score ? fmt::format(", score {}", *score) : "");
}

// Trials differ in their cases, so each time says which one it is for.
std::string TimesText(const judge::Trial& trial) {
  if (trial.times.empty()) return "-";
  const judge::Trial::Time* least = trial.times.data();
  const judge::Trial::Time* most = least;
  for (const judge::Trial::Time& time : trial.times) {
    if (time.type != trial.times[0].type) continue;
    if (time.elements < least->elements) least = &time;
    if (time.elements > most->elements) most = &time;
  }
  const auto spell = [](const judge::Trial::Time* time) {
    return fmt::format("{:.2f} at {:.0f}", time->task_us, time->elements);
  };
  return least->type + " " + spell(least) + (least == most ? "" : ", " + spell(most));
}

// Its cells, with a tab after each.
std::string RowText(const judge::Trial& trial) {
  std::string text;
  for (const std::string& cell :
       {std::to_string(trial.line), trial.time, WithValues(trial.op, trial.settings),
        WithValues(trial.path, trial.parameters), trial.source_hash.substr(0, 8),
        trial.first_line == trial.line ? "" : fmt::format("as trial {}", trial.first_line),
        std::string(VerdictText(trial)), TimesText(trial), RealText(trial), trial.note}) {
    text += OneLine(cell) + '\t';
  }
  return text;
}

Row CellsOf(std::string_view text) {
  Row cells;
  for (std::size_t end = 0; (end = text.find('\t')) != text.npos; text.remove_prefix(end + 1)) {
    cells.emplace_back(text.substr(0, end));
  }
  return cells;
}

std::string JsonText(const judge::Trial& trial) {
  std::string real;
  if (trial.real) {
    const auto& [status, task_us, score] = *trial.real;
    real = ",\"real_result\":" +
           Json{{"status", status}, {"task_us", task_us}, {"score", score ? Json(*score) : Json()}}
               .dump();
  }
  return fmt::format("{}{},\"trial\":{},\"tried_before\":{}}}",
                     std::string_view(trial.json).substr(0, trial.json.size() - 1), real,
                     trial.line,
                     trial.first_line == trial.line ? "null" : std::to_string(trial.first_line));
}

// Lines that wait in a temporary file, since a log can be larger than the memory that it deserves.
class Spool {
 public:
  Spool() : file_(std::tmpfile(), [](std::FILE* file) { return std::fclose(file); }) {
    if (!file_) Fail();
  }

  int64_t size() const { return size_; }

  void Add(const std::string& line) {
    const std::size_t length = line.size();
    if (std::fwrite(&length, sizeof length, 1, file_.get()) != 1 ||
        std::fwrite(line.data(), length, 1, file_.get()) != 1) {
      Fail();
    }
    ++size_;
  }

  // The last `count`, or all of them for zero.
  void ForEach(int64_t count, const std::function<void(const std::string&)>& visit) const {
    if (std::fseek(file_.get(), 0, SEEK_SET) != 0) Fail();
    std::string line;
    for (int64_t left = size_; left > 0; --left) {
      std::size_t length = 0;
      if (std::fread(&length, sizeof length, 1, file_.get()) != 1) Fail();
      line.resize(length);
      if (std::fread(line.data(), length, 1, file_.get()) != 1) Fail();
      if (count == 0 || left <= count) visit(line);
    }
  }

 private:
  [[noreturn]] static void Fail() {
    throw std::system_error(errno, std::generic_category(), "cannot use a temporary file");
  }

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  int64_t size_ = 0;
};

void PrintTable(const Spool& rows, int last) {
  const Row heading = {"trial",        "time",    "op",          "source",      "hash",
                       "tried before", "verdict", "modelled us", "real result", "note"};
  Columns columns;
  columns.Fit(heading);
  rows.ForEach(last, [&](const std::string& row) { columns.Fit(CellsOf(row)); });
  Write(columns.Line(heading));
  rows.ForEach(last, [&](const std::string& row) { Write(columns.Line(CellsOf(row))); });
}

void PrintJson(const Spool& trials, int last, const std::vector<int>& unreadable) {
  Write("{\n  \"trials\": [");
  const char* separator = "\n    ";
  trials.ForEach(last, [&](const std::string& trial) {
    Write(std::exchange(separator, ",\n    "));
    Write(trial);
  });
  Write(fmt::format("\n  ],\n  \"unreadable_lines\": {}\n}}\n", Json(unreadable).dump()));
}

int Diff(const Arguments& arguments, const judge::TrialLog& log) {
  const std::vector<int>& trials = arguments.diffed;
  if (trials.size() + (arguments.kernel.empty() ? 0 : 1) != 2) {
    ThrowInvalid("--diff compares two sources: give it twice, or once with a PATH");
  }
  const std::string diff = judge::DiffSources(
      log.SourcesOf(trials[0]),
      trials.size() == 2 ? log.SourcesOf(trials[1]) : judge::Submission(arguments.kernel).Files());
  Print(arguments, {{"diff", diff}}, diff.empty() ? "the sources are the same\n" : diff);
  return kFine;
}

int Restore(const Arguments& arguments, const judge::TrialLog& log) {
  const NamedValues files = log.SourcesOf(arguments.restored);
  judge::RestoreSources(files, arguments.output);
  std::vector<std::string> paths;
  for (const auto& [name, bytes] : files)
    paths.push_back(std::filesystem::path(arguments.output) / name);
  Print(arguments, {{"files", paths}}, fmt::format("{}\n", fmt::join(paths, "\n")));
  return kFine;
}

int RecordResult(const Arguments& arguments, const judge::TrialLog& log) {
  log.RequireWritable();
  log.AppendResult(arguments.trial,
                   {arguments.real_status, arguments.real_times, arguments.real_score});
  Print(arguments, {{"trial", arguments.trial}},
        fmt::format("recorded for trial {}\n", arguments.trial));
  return kFine;
}

}  // namespace

int LogCommand(const Arguments& arguments) {
  const std::string path = arguments.log.empty() ? kUsualLog : arguments.log;
  if (!arguments.log.empty() && !std::filesystem::exists(path)) {
    ThrowInvalid(path + ": no such trial log");
  }
  const judge::TrialLog log(path);
  if (!arguments.diffed.empty()) return Diff(arguments, log);
  if (arguments.restored > 0) return Restore(arguments, log);
  if (arguments.trial > 0) return RecordResult(arguments, log);
  const std::string wanted =
      arguments.kernel.empty() ? "" : judge::Submission(arguments.kernel).Hash();
  Spool shown;
  std::vector<int> unreadable;
  int64_t skipped = 0;
  log.Read(
      [&](const judge::Trial& trial) {
        if (!wanted.empty() && trial.source_hash != wanted) return;
        shown.Add(arguments.json ? JsonText(trial) : RowText(trial));
      },
      [&](int line) {
        if (++skipped <= int64_t{kMostListedLines}) unreadable.push_back(line);
      });
  if (skipped > 0) {
    Warn(fmt::format(
        "skipped {} line(s) of {}, first line {}: cut short, edited, or written by a later version",
        skipped, path, unreadable[0]));
  }
  if (arguments.json) {
    PrintJson(shown, arguments.last, unreadable);
  } else if (shown.size() > 0) {
    PrintTable(shown, arguments.last);
  } else {
    Write(wanted.empty() ? path + " holds no trial; `ogive judge` and `tune` add them\n"
                         : arguments.kernel + " has not been tried as it is now\n");
  }
  return kFine;
}

}  // namespace ogive::cli
