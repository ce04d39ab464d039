#include "cli/verdict_output.h"

#include <fmt/format.h>

#include "cli/commands.h"
#include "core/names.h"
#include "lab/judge/trial_log.h"

namespace ogive::cli {
namespace {

struct VerdictName {
  const char* key;
  lab::Verdicts::Rule rule;
};

constexpr VerdictName kVerdictNames[] = {{"passes_judge", &lab::CaseResult::to_contest},
                                         {"correct", &lab::CaseResult::to_correctness}};

// The first error, or else the first warning.
const Finding* Explanation(const lab::Objection& objection) {
  const std::vector<Finding>& findings = objection.attempt.outcome.findings;
  const auto error = std::ranges::find(findings, "error", &Finding::severity);
  return error != findings.end() ? &*error : findings.empty() ? nullptr : &findings[0];
}

std::string Indented(std::string_view text, std::string_view margin) {
  std::string lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines += fmt::format("{}{}\n", margin, text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::string FailureText(const lab::CaseResult& failed, const lab::Objection& objection,
                        const OperatorInfo& info) {
  std::string text =
      fmt::format("  smallest failing case: {}: {}\n", CaseText(failed.tried), objection.reason);
  if (const auto& element = objection.attempt.errors.first_outside) {
    text += fmt::format(
        "  at {}\n", ResultPrinter(info, failed.tried.dtype, failed.tried.shape).ToText(*element));
  }
  if (const Finding* finding = Explanation(objection)) text += Indented(ToText({finding, 1}), "  ");
  const std::string& printed = objection.attempt.outcome.printed;
  return text + (printed.empty() ? "" : "  it printed:\n" + Indented(printed, "  | "));
}

std::string WorstErrors(const lab::Verdicts& verdicts, const OperatorInfo& info) {
  std::vector<std::vector<std::string>> rows;
  const auto add = [&](const char* where, const std::map<DType, lab::ErrorSummary>& by_type) {
    for (const auto& [dtype, errors] : by_type) {
      const lab::Worst& worst = errors.of_tolerance;
      if (worst.value < 0) continue;
      rows.push_back({fmt::format("  {} {}", Name(dtype), where),
                      fmt::format("{:.3g}", worst.value),
                      "at " + ResultPrinter(info, dtype).ToText(worst.at)});
    }
  };
  add("on [-10, 10]", verdicts.contest_range_errors);
  add("everywhere", verdicts.whole_line_errors);
  return rows.empty() ? ""
                      : "worst finite error over its tolerance (1 is the limit)\n" + Table(rows);
}

}  // namespace

std::string CaseText(const lab::Case& tried) {
  const std::string cores =
      tried.cores == 0 ? "" : fmt::format(" on {} core{}", tried.cores, tried.cores > 1 ? "s" : "");
  return fmt::format("{} {}{}", Name(tried.dtype), ShapeText(tried.shape), cores);
}

std::string Microseconds(std::optional<double> value) {
  return value ? fmt::format("{:.2f}", *value) : "-";
}

Json ToJson(const lab::CaseResult& result) {
  const auto time = [&](double lab::KernelTime::*part) {
    return result.time ? Json((*result.time).*part) : Json();
  };
  return {{"shape", result.tried.shape},
          {"dtype", Name(result.tried.dtype)},
          {"cores", result.tried.cores == 0 ? Json() : Json(result.tried.cores)},
          {"blocks", result.blocks},
          {"path", result.path},
          {"task_us", time(&lab::KernelTime::task_us)},
          {"vec_us", time(&lab::KernelTime::vec_us)},
          {"error_us", time(&lab::KernelTime::error_us)},
          {"passes_judge", !result.to_contest},
          {"correct", !result.to_correctness}};
}

Json ToJson(const lab::Verdicts& verdicts, const OperatorInfo& info) {
  Json json = {{"compiled", verdicts.compiled},
               {"passes_judge", verdicts.passes_judge()},
               {"correct", verdicts.correct()},
               {"findings", ToJson(verdicts.findings)},
               {"failures", Json::object()}};
  for (const auto& [key, rule] : kVerdictNames) {
    const lab::CaseResult* failed = verdicts.SmallestFailure(rule);
    if (failed == nullptr) continue;
    const lab::Objection& objection = *(failed->*rule);
    const auto& element = objection.attempt.errors.first_outside;
    const ResultPrinter printer(info, failed->tried.dtype, failed->tried.shape);
    const Finding* finding = Explanation(objection);
    json["failures"][key] = {{"case", ToJson(*failed)},
                             {"reason", objection.reason},
                             {"element", element ? printer.ToJson(*element) : Json()},
                             {"finding", finding != nullptr ? ToJson({finding, 1})[0] : Json()},
                             {"printed", objection.attempt.outcome.printed}};
  }
  return json;
}

std::string ToText(const lab::Verdicts& verdicts, const OperatorInfo& info) {
  const bool is_unknown = verdicts.is_beyond_model();
  std::vector<Finding> others = verdicts.findings;
  std::string text;
  std::string previous;
  for (const auto& [key, rule] : kVerdictNames) {
    const lab::CaseResult* failed = verdicts.SmallestFailure(rule);
    text += fmt::format("{}: {}\n", key,
                        is_unknown           ? "unknown; the kernel uses what the model lacks"
                        : !verdicts.compiled ? "NO; it does not compile"
                        : failed != nullptr  ? "NO"
                                             : "yes");
    if (failed == nullptr) continue;
    const std::string failure = FailureText(*failed, *(failed->*rule), info);
    text += failure == previous ? "  for the same reason\n" : failure;
    previous = failure;
    if (const Finding* shown = Explanation(*(failed->*rule))) {
      std::erase_if(others, [&](const Finding& other) {
        return other.id == shown->id && other.file == shown->file && other.line == shown->line;
      });
    }
  }
  if (verdicts.untried > 0) {
    text += fmt::format("{} more cases were left out after the hang\n", verdicts.untried);
  }
  const std::string errors = WorstErrors(verdicts, info);
  return errors + (errors.empty() ? "" : "\n") + ToText(others) + (others.empty() ? "" : "\n") +
         text;
}

std::string FailureLine(const lab::Verdicts& verdicts, const OperatorInfo& info) {
  const auto first_line = [](const Finding& finding) {
    const std::string text = ToText({&finding, 1});
    return text.substr(0, text.find('\n'));
  };
  if (!verdicts.compiled) return first_line(verdicts.findings.at(0));
  for (const auto& [key, rule] : kVerdictNames) {
    const lab::CaseResult* failed = verdicts.SmallestFailure(rule);
    if (failed == nullptr) continue;
    const lab::Objection& objection = *(failed->*rule);
    const auto& element = objection.attempt.errors.first_outside;
    const Finding* finding = Explanation(objection);
    return fmt::format("{}: {}", CaseText(failed->tried),
                       finding != nullptr ? first_line(*finding)
                       : element ? ResultPrinter(info, failed->tried.dtype).ToText(*element)
                                 : objection.reason);
  }
  return "";
}

int ExitStatusOf(const lab::Verdicts& verdicts) {
  if (verdicts.is_beyond_model()) return kUnavailable;
  return verdicts.passes_judge() && verdicts.correct() ? kFine : kWrong;
}

int RecordTrial(const Arguments& arguments, const Json& trial) {
  try {
    const int earlier = lab::ReadTrials(arguments.log).FirstLineLike(trial);
    lab::AppendTrial(arguments.log, trial);
    return earlier;
  } catch (const std::runtime_error& error) {
    fmt::print(stderr, "ogive: warning: this trial is not in the log: {}\n", error.what());
    return 0;
  }
}

}  // namespace ogive::cli
