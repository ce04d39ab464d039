#include "cli/verdict_output.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/commands.h"
#include "core/names.h"
#include "tensorio/tensor.h"

namespace ogive::cli {
namespace {

using Rule = judge::Verdicts::Rule;

// An error decided it. Failing that, a warning may explain it.
std::optional<Finding> Explanation(const judge::Failure& failure) {
  const std::vector<Finding> findings = contest::ToFindings(failure.findings);
  if (findings.empty()) return std::nullopt;
  const auto error = std::ranges::find(findings, "error", &Finding::severity);
  return error != findings.end() ? *error : findings[0];
}

std::string FirstLine(const Finding& finding) {
  const std::string text = ToText({&finding, 1});
  return text.substr(0, text.find('\n'));
}

Json ElementJson(const judge::Element& element) {
  Json json = {{"got", Number(element.got)},
               {"want", Number(element.want)},
               {"output", element.output},
               {"index", element.index},
               {"position", element.position}};
  if (!element.inputs.empty()) json["x"] = Number(element.inputs[0]);
  if (element.inputs.size() > 1) json["second"] = Number(element.inputs[1]);
  return json;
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

}  // namespace

std::string PrintedText(std::string_view printed) { return Indented(printed, "  | "); }

std::string CaseText(const judge::Case& tried) {
  std::string text(judge::TypeName(tried.type));
  for (const ge::DataType type : tried.more_types) text.append("/").append(judge::TypeName(type));
  text += " " + ShapeText(tried.shape);
  for (const judge::Shape& shape : tried.more_shapes) text += " " + ShapeText(shape);
  for (const auto& [name, value] : tried.attributes) text += fmt::format(" {}={}", name, value);
  if (tried.origin > 0) text += fmt::format(" as case {}", tried.origin + 1);
  if (tried.cores == 0) return text;
  return fmt::format("{} on {} core{}", text, tried.cores, tried.cores > 1 ? "s" : "");
}

std::string Microseconds(std::optional<double> value) {
  return value ? fmt::format("{:.2f}", *value) : "-";
}

Json ToJson(const judge::CaseResult& result, Rule depth) {
  using Time = decltype(result.time)::value_type;
  const auto time = [&](auto part) { return result.time ? Json((*result.time).*part) : Json(); };
  const judge::Case& tried = result.tried;
  const bool is_wrong = result.in_contest || result.anywhere;
  Json json = {{"name", CaseText(tried)},
               {"shape", tried.shape},
               {"dtype", judge::TypeName(tried.type)},
               {"cores", tried.cores == 0 ? Json() : Json(tried.cores)},
               {"listed", result.is_listed},
               {"blocks", result.blocks},
               {"path", result.path},
               {"task_us", time(&Time::task_us)},
               {"vec_us", time(&Time::vec_us)},
               {"error_us", time(&Time::error_us)},
               {"passes_judge", !result.in_contest},
               {"correct", depth == Rule::kCorrect || is_wrong ? Json(!is_wrong) : Json()}};
  for (const ge::DataType type : tried.more_types)
    json["more_dtypes"].push_back(judge::TypeName(type));
  if (!tried.more_shapes.empty()) json["more_shapes"] = tried.more_shapes;
  if (!tried.attributes.empty()) json["attributes"] = tried.attributes;
  if (tried.origin > 0) json["case"] = tried.origin + 1;
  if (!result.printed.empty()) json["printed"] = result.printed;
  return json;
}

std::vector<Rule> VerdictPrinter::RulesOf(const judge::Verdicts& verdicts) const {
  std::vector<Rule> rules;
  for (const Rule rule : judge::Verdicts::kRules) {
    const bool has_listed = verdicts.compiled ? verdicts.has_listed() : !problem_.listed.empty();
    if (rule <= verdicts.depth && (rule != Rule::kListed || has_listed)) rules.push_back(rule);
  }
  return rules;
}

std::string VerdictPrinter::ElementText(const judge::Element& element, bool says_where) const {
  std::vector<std::string> parts;
  if (says_where || !problem_.is_elementwise)
    parts.push_back(tensorio::ShapeText(element.position));
  if (element.output > 0) parts.push_back(fmt::format("output {}", element.output + 1));
  const std::size_t named = std::min(element.inputs.size(), problem_.input_names.size());
  for (std::size_t i = 0; i < named && problem_.is_elementwise; ++i) {
    parts.push_back(fmt::format("{} = {:.9g}", problem_.input_names[i], element.inputs[i]));
  }
  return fmt::format("{}: got {:.10g}, want {:.10g}", fmt::join(parts, ", "), element.got,
                     element.want);
}

std::string VerdictPrinter::FailureText(const judge::CaseResult& failed,
                                        const judge::Failure& failure) const {
  std::string text;
  if (failure.element) text += fmt::format("  at {}\n", ElementText(*failure.element, true));
  if (const std::optional<Finding> finding = Explanation(failure))
    text += Indented(cli::ToText({&*finding, 1}), "  ");
  if (failure.explanation && failure.traced != failed.tried)
    text += fmt::format("  traced in {}, which shows more\n", CaseText(*failure.traced));
  if (failure.explanation) text += ascsim::Describe(*failure.explanation, "  ");
  if (!failure.printed.empty()) text += "  it printed:\n" + PrintedText(failure.printed);
  return text + (command_for_ ? "  repeat it: " + command_for_(failed.tried) + "\n" : "");
}

std::string VerdictPrinter::WorstErrors(const judge::Verdicts& verdicts) const {
  std::vector<std::vector<std::string>> rows;
  const auto add = [&](const char* where, const auto& by_type) {
    for (const auto& [type, worst] : by_type) {
      rows.push_back({fmt::format("  {} {}", judge::TypeName(type), where),
                      fmt::format("{:.3g}", worst.over_tolerance),
                      "at " + ElementText(worst, false)});
    }
  };
  add(problem_.listed.empty() ? "on [-10, 10]" : "in range", verdicts.worst_in_contest_range);
  add(problem_.is_elementwise ? "everywhere" : "at the edges", verdicts.worst_on_whole_line);
  return rows.empty() ? ""
                      : "worst finite error over its tolerance (1 is the limit)\n" + Table(rows);
}

Json VerdictPrinter::ToJson(const judge::Verdicts& verdicts) const {
  Json json = {{"compiled", verdicts.compiled},
               {"passes_judge", nullptr},
               {"correct", nullptr},
               {"findings", cli::ToJson(contest::ToFindings(verdicts.findings))},
               {"failures", Json::object()}};
  if (!problem_.listed.empty()) json["passes_listed"] = nullptr;
  for (const Rule rule : RulesOf(verdicts)) {
    const std::string key(judge::Verdicts::Key(rule));
    json[key] = verdicts.Passes(rule);
    const judge::CaseResult* failed = verdicts.SmallestFailure(rule);
    if (failed == nullptr) continue;
    const judge::Failure& failure = *judge::Verdicts::FailureBy(rule, *failed);
    const std::optional<Finding> finding = Explanation(failure);
    json["failures"][key] = {{"case", cli::ToJson(*failed, verdicts.depth)},
                             {"reason", failure.reason},
                             {"element", failure.element ? ElementJson(*failure.element) : Json()},
                             {"finding", finding ? cli::ToJson({&*finding, 1})[0] : Json()},
                             {"printed", failure.printed}};
    Json& entry = json["failures"][key];
    if (failure.wrong) {
      const auto traced =
          std::ranges::find(verdicts.cases, *failure.traced, &judge::CaseResult::tried);
      entry["traced_case"] = cli::ToJson(*traced, verdicts.depth);
      entry["map"] = ascsim::ToSvg(*failure.wrong);
    }
    if (failure.explanation)
      entry["explanation"] = Json::parse(ascsim::ToJson(*failure.explanation));
    if (command_for_) entry["command"] = command_for_(failed->tried);
  }
  return json;
}

std::string VerdictPrinter::ToText(const judge::Verdicts& verdicts) const {
  const bool is_unknown = verdicts.is_beyond_model();
  std::vector<Finding> others = contest::ToFindings(verdicts.findings);
  std::string text;
  std::string previous;
  for (const Rule rule : RulesOf(verdicts)) {
    const judge::CaseResult* failed = verdicts.SmallestFailure(rule);
    text += fmt::format("{}: {}\n", judge::Verdicts::Key(rule),
                        is_unknown              ? "unknown; the kernel uses what the model lacks"
                        : !verdicts.compiled    ? "NO; it does not compile"
                        : failed != nullptr     ? "NO"
                        : verdicts.Passes(rule) ? "yes"
                                                : "NO; the contest would refuse a word in it");
    if (failed == nullptr) continue;
    const judge::Failure& failure = *judge::Verdicts::FailureBy(rule, *failed);
    const std::string details = FailureText(*failed, failure);
    const std::string heading =
        fmt::format("  smallest failing case: {}: {}", CaseText(failed->tried), failure.reason);
    // A looser rule's heading goes on to say how many may miss.
    const bool is_same = previous.starts_with(heading) && previous.ends_with("\n" + details);
    previous = fmt::format("{}\n{}", heading, details);
    text += is_same ? "  for the same reason\n" : previous;
    if (const std::optional<Finding> shown = Explanation(failure)) {
      std::erase_if(others, [&](const Finding& other) {
        return other.id == shown->id && other.file == shown->file && other.line == shown->line;
      });
    }
  }
  if (verdicts.untried > 0) {
    text += fmt::format("{} more cases were left out after the hang\n", verdicts.untried);
  }
  const std::string errors = WorstErrors(verdicts);
  return errors + (errors.empty() ? "" : "\n") + cli::ToText(others) +
         (others.empty() ? "" : "\n") + text;
}

std::string VerdictPrinter::FailureLine(const judge::Verdicts& verdicts) const {
  const std::vector<Finding> findings = contest::ToFindings(verdicts.findings);
  if (!verdicts.compiled) return FirstLine(findings.at(0));
  for (const Rule rule : RulesOf(verdicts)) {
    const judge::CaseResult* failed = verdicts.SmallestFailure(rule);
    if (failed == nullptr) continue;
    const judge::Failure& failure = *judge::Verdicts::FailureBy(rule, *failed);
    const std::optional<Finding> finding = Explanation(failure);
    const std::string where =
        failure.element ? ", as at " + ElementText(*failure.element, true) : "";
    return fmt::format(
        "fails {} at {}: {}", judge::Verdicts::Key(rule), CaseText(failed->tried),
        finding && finding->severity == "error" ? FirstLine(*finding) : failure.reason + where);
  }
  const auto banned = std::ranges::find_if(findings, [](const Finding& finding) {
    return finding.id == "rejected-word" && finding.severity == "error";
  });
  return banned != findings.end() ? FirstLine(*banned) : "";
}

int ExitStatusOf(const judge::Verdicts& verdicts) {
  if (verdicts.is_beyond_model()) return kUnavailable;
  return verdicts.PassesAll() ? kFine : kWrong;
}

}  // namespace ogive::cli
