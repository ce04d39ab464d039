// Users keep these files, so docs/judge.md fixes the format: keys may be added, and any other
// change needs a new version and a reader for the old one. A trial is still a line of version 1.
// Version 2 added a second kind of line, for what the contest's own judge said of a trial.
#include <fcntl.h>
#include <fmt/chrono.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <limits>
#include <nlohmann/json.hpp>
#include <system_error>
#include <unordered_map>

#include "ascsim/judge.h"
#include "judge/text.h"
#include "system/files.h"
#include "tensorio/command_line.h"
#include "tensorio/overwrite.h"
#include "worker/tensor_types.h"

namespace ascsim::judge {
namespace {

using nlohmann::json;

constexpr int kVersion = 1;
constexpr int kResultVersion = 2;
constexpr std::string_view kSourcesKey = ",\"sources\":[";  // It is written last.
constexpr size_t kMostFailuresOfTrial = 8;
constexpr size_t kMostTimes = 16384;  // They fit in a line.
constexpr size_t kMostRetried = 256;
constexpr uintmax_t kLargestLog = uintmax_t{256} << 20;
constexpr std::streamsize kLongestLine = 4 << 20;

// Takes a trial's fields as the parser meets them, which is several times faster than a tree.
class TrialParser : public json::json_sax_t {
 public:
  static std::optional<Trial> Parse(std::string_view line) {
    TrialParser parser;
    if (!json::sax_parse(line, &parser) || parser.found_ != (1U << std::size(kKeys)) - 1) return {};
    const size_t sources = line.ends_with("}]}") ? line.find(kSourcesKey) : line.npos;
    parser.trial_.json = sources == line.npos ? line : std::string(line.substr(0, sources)) + "}";
    return std::move(parser.trial_);
  }

  bool null() override { return Other("null"); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool number_integer(number_integer_t value) override { return Number(value); }
  bool number_unsigned(number_unsigned_t value) override { return Number(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override {
    return Number(value);
  }

  bool boolean(bool value) override {
    if (depth_ > 1) return Other(value ? "true" : "false");
    if (key_ == "compiled") trial_.compiled = value;
    if (key_ == "passes_judge") trial_.passes_judge = value;
    if (key_ == "passes_listed") trial_.passes_listed = value;
    if (key_ == "correct") trial_.correct = value;
    return Found(json::value_t::boolean);
  }

  bool string(string_t& value) override {
    if (IsInCase(3) && inner_key_ == "dtype") time_.type = value;
    if (depth_ > 1) return Other(value);
    if (key_ == "time") trial_.time = value;
    if (key_ == "path") trial_.path = value;
    if (key_ == "source_hash") trial_.source_hash = value;
    if (key_ == "op") trial_.op = value;
    if (key_ == "tried") trial_.tried = value;
    if (key_ == "note") trial_.note = value;
    return Found(json::value_t::string);
  }

  bool key(string_t& name) override {
    (depth_ == 1 ? key_ : inner_key_) = name;
    if (depth_ == 1) is_in_cases_ = name == "cases";
    return true;
  }

  bool start_object(size_t /*size*/) override {
    if (IsInCase(2)) time_ = {"", 1, -1};
    return Open(json::value_t::object);
  }
  bool end_object() override {
    if (IsInCase(3) && time_.task_us >= 0) trial_.times.push_back(time_);
    return --depth_ >= 0;
  }
  bool start_array(size_t /*size*/) override { return depth_ > 0 && Open(json::value_t::array); }
  bool end_array() override { return --depth_ >= 0; }
  bool parse_error(size_t /*at*/, const std::string& /*token*/,
                   const json::exception& /*error*/) override {
    return false;
  }

 private:
  static constexpr int kDeepest = 16;
  static constexpr std::pair<std::string_view, json::value_t> kKeys[] = {
      {"version", json::value_t::number_unsigned},
      {"time", json::value_t::string},
      {"command", json::value_t::string},
      {"path", json::value_t::string},
      {"source_hash", json::value_t::string},
      {"op", json::value_t::string},
      {"chip", json::value_t::string},
      {"note", json::value_t::string},
      {"compiled", json::value_t::boolean},
      {"passes_judge", json::value_t::boolean},
      {"correct", json::value_t::boolean},
      {"parameters", json::value_t::object},
      {"cases", json::value_t::array}};

  bool IsInCase(int depth) const { return is_in_cases_ && depth_ == depth; }

  bool Found(json::value_t type) {
    for (size_t index = 0; depth_ == 1 && index < std::size(kKeys); ++index) {
      if (kKeys[index].second == type && kKeys[index].first == key_) found_ |= 1U << index;
    }
    return true;
  }

  bool Open(json::value_t type) { return Found(type) && ++depth_ <= kDeepest; }

  bool Other(const std::string& text) {
    if (depth_ == 2 && key_ == "parameters") trial_.parameters[inner_key_] = text;
    if (depth_ == 2 && key_ == "settings") trial_.settings[inner_key_] = text;
    return true;
  }

  template <class T>
  bool Number(T value) {
    const auto number = static_cast<double>(value);
    if (IsInCase(3) && inner_key_ == "task_us") time_.task_us = number;
    if (IsInCase(4) && inner_key_ == "shape") time_.elements *= number;
    if (depth_ == 1 && number == kVersion) Found(json::value_t::number_unsigned);
    return depth_ != 2 || Other(fmt::to_string(value));
  }

  Trial trial_;
  Trial::Time time_;
  std::string key_;
  std::string inner_key_;
  bool is_in_cases_ = false;
  int depth_ = 0;
  unsigned found_ = 0;
};

// Calls `visit` for each line that is not blank, while it returns true. One too long comes cut.
void ForEachLine(const std::string& path, const std::function<bool(int, std::string_view)>& visit) {
  if (tensorio::IsStream(path) || !std::filesystem::exists(path)) return;
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::invalid_argument(fmt::format("cannot read {}: {}", path, strerror(errno)));
  std::string buffer(kLongestLine, '\0');
  for (int line = 1; file.peek() != EOF; ++line) {
    file.getline(buffer.data(), kLongestLine);
    std::string_view text(buffer.data(), file.gcount() - (file.good() ? 1 : 0));
    if (file.bad()) break;
    if (file.fail()) {
      file.clear();
      file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    text = tensorio::Trimmed(text);
    if (!text.empty() && !visit(line, text)) return;
  }
  if (file.bad())
    throw std::runtime_error(fmt::format("cannot read {}: {}", path, strerror(errno)));
}

bool AppendLine(int file, std::string line) {
  flock(file, LOCK_EX);  // Where locks are not supported, O_APPEND alone keeps lines whole.
  const off_t size = lseek(file, 0, SEEK_END);
  char last = '\n';
  if (size > 0 && pread(file, &last, 1, size - 1) == 1 && last != '\n')
    line.insert(line.begin(), '\n');
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t written = write(file, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) return false;
    rest.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return fsync(file) == 0 || errno == EINVAL;  // A device, such as /dev/null, cannot be synced.
}

std::string Dumped(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

void AppendTo(const std::string& path, const std::string& line) {
  const int file = open(path.c_str(), O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  const bool is_written = file >= 0 && AppendLine(file, line + "\n");
  const int cause = errno;
  if (file >= 0) close(file);
  if (!is_written)
    throw std::system_error(cause, std::generic_category(), "cannot append to " + path);
}

// Bytes that are not UTF-8, as in a GBK source, are kept as a list of numbers.
json Stored(const std::string& bytes) {
  return IsUtf8(bytes) ? json(bytes) : json(std::vector<uint8_t>(bytes.begin(), bytes.end()));
}

std::string Restored(const json& stored) {
  if (stored.is_string()) return stored.get<std::string>();
  const auto bytes = stored.get<std::vector<uint8_t>>();
  return {bytes.begin(), bytes.end()};
}

json CaseJson(const Case& tried) {
  json stored = {{"shapes", tried.more_shapes},
                 {"dtypes", json::array({TypeName(tried.type)})},
                 {"cores", tried.cores},
                 {"case", tried.origin + 1},
                 {"attributes", tried.attributes}};
  stored["shapes"].insert(stored["shapes"].begin(), json(tried.shape));
  for (const ge::DataType type : tried.more_types) stored["dtypes"].push_back(TypeName(type));
  return stored;
}

Case CaseOf(const json& stored) {
  const auto shapes = stored.at("shapes").get<std::vector<Shape>>();
  const std::vector<ge::DataType> types = ParseTypes(
      fmt::to_string(fmt::join(stored.at("dtypes").get<std::vector<std::string>>(), "/")));
  std::ranges::for_each(shapes, Judge::RequireShape);
  return {shapes.at(0),
          types[0],
          std::max(0, stored.at("cores").get<int>()),
          std::max(1, stored.at("case").get<int>()) - 1,
          {shapes.begin() + 1, shapes.end()},
          {types.begin() + 1, types.end()},
          stored.at("attributes").get<NamedValues>()};
}

// The smallest for each verdict come first.
json FailedCasesOf(const Verdicts& verdicts) {
  std::vector<const CaseResult*> failed;
  for (const Verdicts::Rule rule : Verdicts::kRules)
    failed.push_back(verdicts.SmallestFailure(rule));
  for (const CaseResult& result : verdicts.cases) {
    if (result.in_contest || result.anywhere) failed.push_back(&result);
  }
  json cases = json::array();
  for (const CaseResult* result : failed) {
    if (result == nullptr || result->is_listed || cases.size() == kMostFailuresOfTrial) continue;
    const json stored = CaseJson(result->tried);
    if (std::ranges::count(cases, stored) == 0) cases.push_back(stored);
  }
  return cases;
}

struct ResultLine {
  int trial = 0;
  std::string source_hash;
  RealResult result;
};

std::optional<ResultLine> ParseResult(std::string_view text) {
  if (text.find("\"real_result\"") == text.npos) return std::nullopt;
  try {
    const json line = json::parse(text);
    if (line.at("version") != kResultVersion) return std::nullopt;
    const json& real = line.at("real_result");
    ResultLine parsed{
        line.at("trial"), line.at("source_hash"), {real.at("status"), real.at("task_us"), {}}};
    if (!real.at("score").is_null()) parsed.result.score = real["score"].get<double>();
    return parsed;
  } catch (const json::exception&) {
    return std::nullopt;
  }
}

Trial TrialAt(const std::string& path, int wanted) {
  std::optional<Trial> trial;
  ForEachLine(path, [&](int line, std::string_view text) {
    if (line == wanted && text[0] == '{') trial = TrialParser::Parse(text);
    return line < wanted;
  });
  if (trial) return *trial;
  throw std::invalid_argument(
      fmt::format("{} has no trial {}; `ogive log` shows the numbers", path, wanted));
}

}  // namespace

bool IsUtf8(const std::string& text) {
  return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::ignore)) == text;
}

TrialLog::TrialLog(std::string path) : path_(std::move(path)) {
  RequireSafeOutput(path_, tensorio::FileKind::kTrialLog);
  if (IsFile(path_) && std::filesystem::file_size(path_) > kLargestLog) {
    throw std::invalid_argument(
        fmt::format("{} is past the limit of {} MiB; move it aside", path_, kLargestLog >> 20));
  }
}

void TrialLog::RequireWritable() const { ascsim::RequireWritable(path_); }

int TrialLog::Append(std::string_view command, const Submission& submission, const Problem& problem,
                     const Settings& settings, const Verdicts& verdicts,
                     const std::string& note) const {
  const std::string hash = submission.Hash();
  json trial = {{"version", kVersion},
                {"time", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
                {"command", command},
                {"path", submission.path()},
                {"source_hash", hash},
                {"op", problem.name},
                {"chip", Completed(settings).model.chip},
                {"parameters", settings.macros},
                {"settings", Departures(problem, Completed(settings))},
                {"tried", Verdicts::Key(verdicts.depth)},
                {"failed", FailedCasesOf(verdicts)},
                {"problem", problem.identity},
                {"compiled", verdicts.compiled},
                {"passes_judge", verdicts.passes_judge()},
                {"correct", verdicts.correct()},
                {"findings", json::array()},
                {"cases", json::array()},
                {"note", note}};
  if (verdicts.has_listed()) trial["passes_listed"] = verdicts.Passes(Verdicts::Rule::kListed);
  for (const Finding& finding : verdicts.findings) {
    trial["findings"].push_back({{"id", finding.id}, {"severity", finding.severity}});
  }
  for (const CaseResult& result : verdicts.cases) {
    if (result.tried.cores != 0 || !result.time || trial["cases"].size() == kMostTimes) continue;
    trial["cases"].push_back({{"shape", result.tried.shape},
                              {"dtype", worker::TypeOf(result.tried.type).name},
                              {"task_us", result.time->task_us},
                              {"vec_us", result.time->vec_us}});
  }

  int earlier = 0;
  bool has_sources = false;
  ForEachLine(path_, [&](int line, std::string_view text) {
    const bool may_keep = !has_sources && text.find(kSourcesKey) != text.npos;
    if ((earlier > 0 && !may_keep) || text.find(hash) == text.npos) return true;
    const std::optional<Trial> other = TrialParser::Parse(text);
    if (!other || other->source_hash != hash) return true;
    if (earlier == 0 && other->parameters == settings.macros) earlier = line;
    has_sources = has_sources || may_keep;
    return earlier == 0 || !has_sources;
  });

  // A log is known by its first key, so one that would sort before that is added at the end.
  std::string line = Dumped(trial);
  line.insert(line.size() - 1, fmt::format(R"(,"cache":"{}")", Name(settings.model.cache)));
  std::vector<std::string> files;
  for (const auto& [name, bytes] : has_sources ? NamedValues() : submission.Files()) {
    files.push_back(Dumped({{"path", Stored(name)}, {"text", Stored(bytes)}}));
  }
  const std::string sources = fmt::format("{}{}]", kSourcesKey, fmt::join(files, ","));
  if (!files.empty() && std::ssize(line) + std::ssize(sources) < kLongestLine - 1) {
    line.insert(line.size() - 1, sources);
  }
  AppendTo(path_, line);
  return earlier;
}

void TrialLog::AppendResult(int line, const RealResult& result) const {
  const json real = {{"status", result.status},
                     {"task_us", result.task_us},
                     {"score", result.score ? json(*result.score) : json()}};
  AppendTo(path_, Dumped({{"version", kResultVersion},
                          {"trial", line},
                          {"source_hash", TrialAt(path_, line).source_hash},
                          {"real_result", real}}));
}

NamedValues TrialLog::SourcesOf(int line) const {
  const std::string hash = TrialAt(path_, line).source_hash;
  NamedValues files;
  ForEachLine(path_, [&](int /*line*/, std::string_view text) {
    if (text.find(hash) == text.npos || text.find("\"sources\"") == text.npos) return true;
    try {
      const json trial = json::parse(text);
      if (trial.at("source_hash") != hash) return true;
      for (const json& file : trial.at("sources")) {
        files[Restored(file.at("path"))] = Restored(file.at("text"));
      }
    } catch (const json::exception&) {
      files.clear();
    }
    return files.empty();
  });
  if (!files.empty()) return files;
  throw std::invalid_argument(fmt::format(
      "{} has not kept the source of trial {}: it is from an older release, or too long for a line",
      path_, line));
}

std::vector<Case> TrialLog::FailedCases(const Problem& problem) const {
  std::vector<Case> cases;  // The latest last.
  ForEachLine(path_, [&](int /*line*/, std::string_view text) {
    if (text.find("\"failed\":[{") == text.npos) return true;
    try {
      const json trial = json::parse(text);
      if (trial.at("op") != problem.name &&
          (problem.identity.empty() || trial.at("problem") != problem.identity)) {
        return true;
      }
      for (const json& stored : trial.at("failed")) {
        const Case failed = CaseOf(stored);
        std::erase(cases, failed);
        cases.push_back(failed);
        if (cases.size() > kMostRetried) cases.erase(cases.begin());
      }
    } catch (const json::exception&) {
      return true;  // A damaged line, which Read reports.
    } catch (const std::logic_error&) {
      return true;
    }
    return true;
  });
  return {cases.rbegin(), cases.rend()};
}

void TrialLog::Read(const std::function<void(const Trial&)>& visit,
                    const std::function<void(int line)>& skip) const {
  std::map<std::pair<int, std::string>, RealResult> results;  // The last of each counts.
  ForEachLine(path_, [&](int /*line*/, std::string_view text) {
    if (const auto parsed = ParseResult(text)) {
      results[{parsed->trial, parsed->source_hash}] = parsed->result;
    }
    return true;
  });
  std::unordered_map<size_t, int> first_lines;  // By a digest, which keeps a long log's small.
  ForEachLine(path_, [&](int line, std::string_view text) {
    std::optional<Trial> trial = text[0] == '{' ? TrialParser::Parse(text) : std::nullopt;
    if (!trial) {
      if (!ParseResult(text)) skip(line);
      return true;
    }
    std::string identity = trial->source_hash;
    for (const auto& [name, value] : trial->parameters) {
      identity.append(1, '\0').append(name).append(1, '\0').append(value);
    }
    if (const auto real = results.find({line, trial->source_hash}); real != results.end()) {
      trial->real = real->second;
    }
    trial->line = line;
    trial->first_line = first_lines.emplace(std::hash<std::string>()(identity), line).first->second;
    visit(*trial);
    return true;
  });
}

}  // namespace ascsim::judge
