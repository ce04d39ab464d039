#include "cli/verdict_output.h"

#include <fmt/format.h>

#include "cli/commands.h"
#include "core/names.h"

namespace ogive::cli {
namespace {

struct VerdictName {
  const char* key;
  judge::Verdicts::Rule rule;
};

constexpr VerdictName kVerdictNames[] = {{"passes_judge", &judge::CaseResult::in_contest},
                                         {"correct", &judge::CaseResult::anywhere}};

// The first error, or else the first warning.
std::optional<Finding> Explanation(const judge::Failure& failure) {
  const std::vector<Finding> findings = contest::ToFindings(failure.findings);
  if (findings.empty()) return std::nullopt;
  const auto error = std::ranges::find(findings, "error", &Finding::severity);
  return error != findings.end() ? *error : findings[0];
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

std::string FailureText(const judge::CaseResult& failed, const judge::Failure& failure,
                        const OperatorInfo& info) {
  std::string text =
      fmt::format("  smallest failing case: {}: {}\n", CaseText(failed.tried), failure.reason);
  if (const auto& element = failure.element) {
    text += fmt::format("  at {}\n",
                        ResultPrinter(info, contest::ToDType(failed.tried.type), failed.tried.shape)
                            .ToText(contest::ToResult(*element)));
  }
  if (const std::optional<Finding> finding = Explanation(failure))
    text += Indented(ToText({&*finding, 1}), "  ");
  const std::string& printed = failure.printed;
  return text + (printed.empty() ? "" : "  it printed:\n" + Indented(printed, "  | "));
}

std::string WorstErrors(const judge::Verdicts& verdicts, const OperatorInfo& info) {
  std::vector<std::vector<std::string>> rows;
  const auto add = [&](const char* where, const auto& by_type) {
    for (const auto& [type, worst] : by_type) {
      const DType dtype = contest::ToDType(type);
      rows.push_back({fmt::format("  {} {}", Name(dtype), where),
                      fmt::format("{:.3g}", worst.over_tolerance),
                      "at " + ResultPrinter(info, dtype).ToText(contest::ToResult(worst))});
    }
  };
  add("on [-10, 10]", verdicts.worst_in_contest_range);
  add("everywhere", verdicts.worst_on_whole_line);
  return rows.empty() ? ""
                      : "worst finite error over its tolerance (1 is the limit)\n" + Table(rows);
}

}  // namespace

std::string CaseText(const judge::Case& tried) {
  const std::string cores =
      tried.cores == 0 ? "" : fmt::format(" on {} core{}", tried.cores, tried.cores > 1 ? "s" : "");
  return fmt::format("{} {}{}", Name(contest::ToDType(tried.type)), ShapeText(tried.shape), cores);
}

std::string Microseconds(std::optional<double> value) {
  return value ? fmt::format("{:.2f}", *value) : "-";
}

Json ToJson(const judge::CaseResult& result) {
  using Time = decltype(result.time)::value_type;
  const auto time = [&](auto part) { return result.time ? Json((*result.time).*part) : Json(); };
  return {{"shape", result.tried.shape},
          {"dtype", Name(contest::ToDType(result.tried.type))},
          {"cores", result.tried.cores == 0 ? Json() : Json(result.tried.cores)},
          {"blocks", result.blocks},
          {"path", result.path},
          {"task_us", time(&Time::task_us)},
          {"vec_us", time(&Time::vec_us)},
          {"error_us", time(&Time::error_us)},
          {"passes_judge", !result.in_contest},
          {"correct", !result.anywhere}};
}

Json ToJson(const judge::Verdicts& verdicts, const OperatorInfo& info) {
  Json json = {{"compiled", verdicts.compiled},
               {"passes_judge", verdicts.passes_judge()},
               {"correct", verdicts.correct()},
               {"findings", ToJson(contest::ToFindings(verdicts.findings))},
               {"failures", Json::object()}};
  for (const auto& [key, rule] : kVerdictNames) {
    const judge::CaseResult* failed = verdicts.SmallestFailure(rule);
    if (failed == nullptr) continue;
    const judge::Failure& failure = *(failed->*rule);
    const auto& element = failure.element;
    const ResultPrinter printer(info, contest::ToDType(failed->tried.type), failed->tried.shape);
    const std::optional<Finding> finding = Explanation(failure);
    json["failures"][key] = {
        {"case", ToJson(*failed)},
        {"reason", failure.reason},
        {"element", element ? printer.ToJson(contest::ToResult(*element)) : Json()},
        {"finding", finding ? ToJson({&*finding, 1})[0] : Json()},
        {"printed", failure.printed}};
  }
  return json;
}

std::string ToText(const judge::Verdicts& verdicts, const OperatorInfo& info) {
  const bool is_unknown = verdicts.is_beyond_model();
  std::vector<Finding> others = contest::ToFindings(verdicts.findings);
  std::string text;
  std::string previous;
  for (const auto& [key, rule] : kVerdictNames) {
    const judge::CaseResult* failed = verdicts.SmallestFailure(rule);
    text += fmt::format("{}: {}\n", key,
                        is_unknown           ? "unknown; the kernel uses what the model lacks"
                        : !verdicts.compiled ? "NO; it does not compile"
                        : failed != nullptr  ? "NO"
                                             : "yes");
    if (failed == nullptr) continue;
    const std::string failure = FailureText(*failed, *(failed->*rule), info);
    text += failure == previous ? "  for the same reason\n" : failure;
    previous = failure;
    if (const std::optional<Finding> shown = Explanation(*(failed->*rule))) {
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

std::string FailureLine(const judge::Verdicts& verdicts, const OperatorInfo& info) {
  const auto first_line = [](const Finding& finding) {
    const std::string text = ToText({&finding, 1});
    return text.substr(0, text.find('\n'));
  };
  if (!verdicts.compiled) return first_line(contest::ToFindings(verdicts.findings).at(0));
  for (const auto& [key, rule] : kVerdictNames) {
    const judge::CaseResult* failed = verdicts.SmallestFailure(rule);
    if (failed == nullptr) continue;
    const judge::Failure& failure = *(failed->*rule);
    const auto& element = failure.element;
    const std::optional<Finding> finding = Explanation(failure);
    return fmt::format("{}: {}", CaseText(failed->tried),
                       finding   ? first_line(*finding)
                       : element ? ResultPrinter(info, contest::ToDType(failed->tried.type))
                                       .ToText(contest::ToResult(*element))
                                 : failure.reason);
  }
  return "";
}

int ExitStatusOf(const judge::Verdicts& verdicts) {
  if (verdicts.is_beyond_model()) return kUnavailable;
  return verdicts.passes_judge() && verdicts.correct() ? kFine : kWrong;
}

}  // namespace ogive::cli
