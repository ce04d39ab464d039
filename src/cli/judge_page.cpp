#include "cli/judge_page.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <string_view>

namespace ogive::cli {
namespace {

constexpr std::size_t kMostPageCases = 512;

constexpr const char* kPageStyle = R"(
:root { color-scheme: light dark; --page: #f4f5f7; --card: #fff; --text: #1c2128; --quiet: #5c6672;
  --rule: #dde1e6; --good: #00754f; --bad: #c62222; }
@media (prefers-color-scheme: dark) { :root { --page: #14171b; --card: #1e2329; --text: #e4e8ec;
  --quiet: #9aa4b0; --rule: #363d46; --good: #4cc79a; --bad: #ff7b72; } }
body { max-width: 76rem; margin: 1.5rem auto; padding: 0 1rem; background: var(--page);
  color: var(--text); font: 14px/1.5 system-ui, sans-serif; }
section { margin: 1rem 0; padding: 1rem 1.25rem; background: var(--card);
  border: 1px solid var(--rule); border-radius: 8px; overflow-x: auto; }
h1 { margin: 0; font-size: 1.4rem; overflow-wrap: anywhere; }
h2 { margin: 0; font-size: 1.15rem; }
h3 { margin: 1.1rem 0 .3rem; font-size: .95rem; }
p, ul { margin: .3rem 0; }
pre { margin: .3rem 0; white-space: pre-wrap; overflow-wrap: anywhere; }
table { border-collapse: collapse; }
th, td { padding: .15rem 1.2rem .15rem 0; text-align: left; vertical-align: top; }
th, .note { color: var(--quiet); font-weight: 500; }
svg { display: block; max-width: 100%; height: auto; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.place { white-space: nowrap; }
.good { color: var(--good); }
.bad { color: var(--bad); }
)";

// Users' text goes on the page only through this.
std::string Html(const Json& value) {
  const std::string text = value.is_string() ? ValidText(value) : value.dump();
  std::string html;
  for (const char letter : text) {
    const bool is_markup = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    html += is_markup ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return html;
}

std::string SourceText(const std::string& file, int number) {
  std::ifstream stream(file);
  std::string line;
  for (int at = 0; at < number; ++at) {
    if (!std::getline(stream, line)) return "";
  }
  return line.erase(0, line.find_first_not_of(" \t"));
}

std::string PlaceHtml(const Json& place) {
  const std::string file = place.at("file");
  const int line = place.at("line");
  return fmt::format("<code title='{}'>{}{}</code>", Html(file),
                     Html(file.substr(file.rfind('/') + 1)),
                     line > 0 ? fmt::format(":{}", line) : "");
}

std::string RemarkRows(const Json& remarks) {
  std::string html;
  for (const Json& remark : remarks) {
    html += fmt::format("<tr><td class=place>{}<td><code>{}</code><td>{}\n", PlaceHtml(remark),
                        Html(SourceText(remark.at("file"), remark.at("line"))),
                        Html(remark.at("text")));
  }
  return html;
}

std::string FindingHtml(const Json& finding) {
  return fmt::format("<pre>{}: <b class={}>{}</b> [{}]: {}</pre>\n", PlaceHtml(finding),
                     finding.at("severity") == "error" ? "bad" : "note",
                     Html(finding.at("severity")), Html(finding.at("id")),
                     Html(finding.at("message")));
}

std::string ExplanationHtml(const Json& explanation) {
  std::string html = "<ul>";
  for (const Json& pattern : explanation.at("in_common")) html += "<li>" + Html(pattern);
  html += fmt::format("</ul><h3>Why</h3><p>{}</p><table>{}</table>",
                      Html(explanation.at("summary")), RemarkRows(explanation.at("suspects")));
  const Json& history = explanation.at("history");
  if (Html(history.at("core")).empty()) return html;
  return html +
         fmt::format("<h3>Element {}, which {} stored in iteration {}</h3><table>{}{}{}</table>",
                     Html(history.at("index")), Html(history.at("core")),
                     Html(history.at("iteration")), RemarkRows(history.at("inputs")),
                     RemarkRows(history.at("computed_by")),
                     RemarkRows(Json::array({history.at("stored_by")})));
}

std::string FailureHtml(const Json& failure) {
  std::string html = fmt::format("<p>Smallest failing case: <b>{}</b>: {}</p>",
                                 Html(failure.at("case").at("name")), Html(failure.at("reason")));
  if (const Json& element = failure.at("element"); !element.is_null()) {
    html += fmt::format("<p>At {}: got {}, want {}</p>", Html(element.at("position")),
                        Html(element.at("got")), Html(element.at("want")));
  }
  if (!failure.at("finding").is_null()) html += FindingHtml(failure.at("finding"));
  if (failure.contains("map")) {
    html += fmt::format("<h3>The wrong elements of {}</h3>{}",
                        Html(failure.at("traced_case").at("name")),
                        failure.at("map").get<std::string>());
  }
  if (failure.contains("explanation")) html += ExplanationHtml(failure.at("explanation"));
  const std::string printed = Html(failure.at("printed"));
  if (!printed.empty()) html += "<h3>It printed</h3><pre>" + printed + "</pre>";
  return html + "<h3>Repeat it</h3><pre>" + Html(failure.at("command")) + "</pre>";
}

std::string VerdictSections(const Json& answer) {
  std::string html;
  Json previous;
  for (const char* key : {"passes_listed", "passes_judge", "correct"}) {
    if (answer.value(key, Json()).is_null()) continue;
    const bool passes = answer.at(key);
    const Json failure = answer.at("failures").value(key, Json());
    html += fmt::format("<section><h2>{}: <span class={}>{}</span></h2>{}</section>\n", key,
                        passes ? "good" : "bad", passes ? "yes" : "NO",
                        passes                ? ""
                        : failure.is_null()   ? "<p>See the findings.</p>"
                        : failure == previous ? "<p>For the same reason.</p>"
                                              : FailureHtml(failure));
    previous = failure;
  }
  return html;
}

std::string FindingsSection(const Json& findings) {
  if (findings.empty()) return "";
  std::string html = "<section><h2>Findings</h2>";
  for (const Json& finding : findings) html += FindingHtml(finding);
  return html + "</section>\n";
}

std::string CasesSection(const Json& cases) {
  if (cases.empty()) return "";
  std::string html =
      "<section><h2>Cases</h2><table><tr><th>Case<th><th class=number>Task us"
      "<th class=number>Vector us<th class=number>Blocks<th>Path\n";
  const auto time = [](const Json& us) {
    return us.is_null() ? "-" : fmt::format("{:.2f}", us.get<double>());
  };
  const std::size_t shown = std::min(cases.size(), kMostPageCases);
  for (std::size_t index = 0; index < shown; ++index) {
    const Json& tried = cases[index];
    html += fmt::format(
        "<tr><td>{}{}<td {}<td class=number>{}<td class=number>{}<td class=number>{}<td>{}\n",
        Html(tried.at("name")), tried.at("listed") == true ? ", listed" : "",
        tried.at("passes_judge") == false ? "class=bad>FAILS"
        : tried.at("correct") == false    ? "class=bad>WRONG"
                                          : "class=good>ok",
        time(tried.at("task_us")), time(tried.at("vec_us")), Html(tried.at("blocks")),
        Html(tried.at("path")));
  }
  html += "</table>";
  if (shown < cases.size())
    html += fmt::format("<p class=note>And {} more; see --json.</p>", cases.size() - shown);
  return html + "</section>\n";
}

}  // namespace

std::string JudgePage(const std::string& path, const Json& answer) {
  return fmt::format(
      "<!doctype html>\n<html lang=en><head><meta charset=utf-8><meta name=generator content=ogive>"
      "<meta name=viewport content='width=device-width,initial-scale=1'>"
      "<title>ogive judge</title><style>{}</style></head>\n<body><h1>{}</h1>"
      "<p class=note>As {} on {}, source {}. Every time is modelled, not measured on a card.</p>\n"
      "{}{}{}</body></html>\n",
      kPageStyle, Html(path), Html(answer.at("op")), Html(answer.at("chip")),
      Html(answer.at("source_hash")), VerdictSections(answer),
      FindingsSection(answer.at("findings")), CasesSection(answer.at("cases")));
}

}  // namespace ogive::cli
