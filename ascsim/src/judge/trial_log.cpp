// Users keep these files, so docs/judge.md fixes the format: keys may be added, and any other
// change needs a new version and a reader for the old one.
#include <fcntl.h>
#include <fmt/chrono.h>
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
#include "system/files.h"
#include "tensorio/command_line.h"
#include "tensorio/overwrite.h"
#include "worker/tensor_types.h"

namespace ascsim::judge {
namespace {

using nlohmann::json;

constexpr int kVersion = 1;
constexpr uintmax_t kLargestLog = uintmax_t{256} << 20;
constexpr std::streamsize kLongestLine = 4 << 20;

// Takes a trial's fields as the parser meets them, which is several times faster than a tree.
class TrialParser : public json::json_sax_t {
 public:
  static std::optional<Trial> Parse(std::string_view line) {
    TrialParser parser;
    if (!json::sax_parse(line, &parser) || parser.found_ != (1U << std::size(kKeys)) - 1) return {};
    parser.trial_.json = line;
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

}  // namespace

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
                {"compiled", verdicts.compiled},
                {"passes_judge", verdicts.passes_judge()},
                {"correct", verdicts.correct()},
                {"findings", json::array()},
                {"cases", json::array()},
                {"note", note}};
  for (const Finding& finding : verdicts.findings) {
    trial["findings"].push_back({{"id", finding.id}, {"severity", finding.severity}});
  }
  for (const CaseResult& result : verdicts.cases) {
    if (result.tried.cores != 0 || !result.time) continue;
    trial["cases"].push_back({{"shape", result.tried.shape},
                              {"dtype", worker::TypeOf(result.tried.type).name},
                              {"task_us", result.time->task_us},
                              {"vec_us", result.time->vec_us}});
  }

  int earlier = 0;
  ForEachLine(path_, [&](int line, std::string_view text) {
    const auto other = text.find(hash) != text.npos ? TrialParser::Parse(text) : std::nullopt;
    if (other && other->source_hash == hash && other->parameters == settings.macros) earlier = line;
    return earlier == 0;
  });

  const std::string line = trial.dump(-1, ' ', false, json::error_handler_t::replace) + "\n";
  const int file = open(path_.c_str(), O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  const bool is_written = file >= 0 && AppendLine(file, line);
  const int cause = errno;
  if (file >= 0) close(file);
  if (is_written) return earlier;
  throw std::system_error(cause, std::generic_category(), "cannot append to " + path_);
}

void TrialLog::Read(const std::function<void(const Trial&)>& visit,
                    const std::function<void(int line)>& skip) const {
  std::unordered_map<size_t, int> first_lines;  // By a digest, which keeps a long log's small.
  ForEachLine(path_, [&](int line, std::string_view text) {
    std::optional<Trial> trial = text[0] == '{' ? TrialParser::Parse(text) : std::nullopt;
    if (!trial) {
      skip(line);
      return true;
    }
    std::string identity = trial->source_hash;
    for (const auto& [name, value] : trial->parameters) {
      identity.append(1, '\0').append(name).append(1, '\0').append(value);
    }
    trial->line = line;
    trial->first_line = first_lines.emplace(std::hash<std::string>()(identity), line).first->second;
    visit(*trial);
    return true;
  });
}

}  // namespace ascsim::judge
