#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>
#include <string_view>

#include "model/source_lines.h"
#include "profile/diagnosis.h"
#include "profile/formats.h"
#include "profile/page_assets.h"

namespace ascsim {
namespace {

constexpr size_t kLaunchesOnPage = 24;

std::string Escaped(std::string_view text) {
  std::string html;
  for (const char letter : text) {
    if (std::string_view("&<>\"'").find(letter) == std::string_view::npos) {
      html += letter;
    } else {
      html += letter == '<'   ? "&lt;"
              : letter == '>' ? "&gt;"
              : letter == '&' ? "&amp;"
                              : fmt::format("&#{};", int{letter});
    }
  }
  return html;
}

// What timeline.js draws. A span is [core, line, start, end], in microseconds. One that stands for
// several instructions goes on with their busy time and their number.
std::string TimelineData(const LaunchProfile& launch) {
  using Json = nlohmann::json;
  Json data = {{"task", launch.time.task_us}, {"cores", launch.cores}};
  data["pipes"] = std::span(kTimedPipeNames).first(launch.PipeCount());
  for (const LineProfile& line : launch.lines)
    data["lines"].push_back({line.pipe, line.call, PlaceOf(line), CallersText(line)});
  const auto rounded = [](double us) { return std::round(us * 1e4) / 1e4; };
  for (const TimelineSpan& span : launch.timeline) {
    Json entry = {launch.blocks[span.block].core, span.line, rounded(span.start_us),
                  rounded(span.end_us)};
    if (span.count > 1) entry.insert(entry.end(), {rounded(span.busy_us), span.count});
    data["spans"].push_back(std::move(entry));
  }
  std::string safe;  // Inside a <script> element.
  for (const char letter :
       data.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace)) {
    safe += letter == '<' ? "\\u003c" : std::string_view(&letter, 1);
  }
  return safe;
}

std::string Pipes(const LaunchTotals& totals) {
  std::string html = "<div><h3>Pipes busy, mean per core</h3><table>";
  for (const PipeLoad& load : totals.loads) {
    html += fmt::format(
        "<tr><th>{3}<td class=number>{1:.3f} us<td class=number>{2:.0f}%"
        "<td class=track><div class='bar {0}' style='width:{2:.1f}%'></div>",
        NameOf(load.pipe), load.busy_us, 100 * load.share, load.label);
  }
  return html + "</table></div>\n";
}

constexpr size_t kTableRows = 40;
constexpr size_t kWaysOnPage = 8;

std::string_view FileName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// The call, its place and the author's text.
std::string SourceCells(const LineProfile& line, SourceLines& sources) {
  return fmt::format(
      "<td><code>{}</code><td class=place title='{}'><code>{}:{}</code><td "
      "class=source><code>{}</code>"
      "<div class=callers>{}</div>",
      Escaped(line.call), Escaped(line.file), Escaped(FileName(line.file)), line.line,
      Escaped(sources.Text(line.file, line.line)), Escaped(CallersText(line, kWaysOnPage)));
}

// Buffers may share bytes, so each has a bar of its own.
std::string Buffers(const LaunchProfile& launch) {
  if (launch.buffers.empty()) return "";
  const double whole = std::max(launch.chip->unified_bytes, launch.unified_bytes_used);
  std::string html = fmt::format(
      "<h3>Unified Buffer</h3><table class=map><tr><th>Buffer<th class=number>Offset"
      "<th class=number>Bytes<th>Made at<th class=whole>Used up to byte {} of {}",
      launch.unified_bytes_used, launch.chip->unified_bytes);
  for (const BufferProfile& buffer : launch.buffers) {
    html += fmt::format(
        "<tr><td class=place><code>{}</code><td class=number>{:#x}<td class=number>{}<td "
        "class=place "
        "title='{}'><code>{}:{}</code><td class=whole><div><div class='bar MTE2' "
        "style='margin-left:{:.2f}%;width:{:.2f}%'></div></div>",
        buffer.name.empty() ? "-" : Escaped(buffer.name), buffer.address, buffer.bytes,
        Escaped(buffer.file), Escaped(FileName(buffer.file)), buffer.line,
        100 * buffer.address / whole, 100 * buffer.bytes / whole);
  }
  return html + "</table>\n";
}

std::string Lines(const Diagnosis& diagnosis, SourceLines& sources) {
  if (diagnosis.costly_lines.empty()) return "";
  std::string html =
      "<h3>Costliest lines</h3><table><tr><th>Pipe<th class=number>Mean per core"
      "<th class=number>Calls<th>Call<th>Place<th>Source";
  for (const CostlyLine& costly : diagnosis.costly_lines | std::views::take(kTableRows)) {
    html += fmt::format(
        "<tr><td class=place><span class='dot {0}'></span>{0}<td class=number>{1:.3f} us<td "
        "class=number>{2}{3}",
        NameOf(costly.line->pipe), costly.per_core_us, costly.line->calls,
        SourceCells(*costly.line, sources));
  }
  return html + "</table>\n";
}

std::string Stalls(const Diagnosis& diagnosis, SourceLines& sources) {
  if (diagnosis.stalls.empty()) return "";
  std::string html =
      "<h3>Why the pipes waited</h3><table><tr><th>Pipe<th class=number>Mean per core"
      "<th>Waited for<th>Call<th>Place<th>Source";
  for (const Stall& stall : diagnosis.stalls | std::views::take(kTableRows)) {
    html += fmt::format("<tr><td>{}<td class=number>{:.3f} us<td>{}{}", stall.pipe,
                        stall.per_core_us, Escaped(stall.cause), SourceCells(*stall.line, sources));
  }
  return html +
         "</table><p class=note>For the rest of its idle time, a pipe had not been given "
         "work.</p>\n";
}

std::string Section(const LaunchGroup& group, SourceLines& sources) {
  const LaunchProfile& launch = *group.launch;
  const Diagnosis diagnosis(launch);
  std::string html = fmt::format(
      "<section id=launch{0}><h2>{1}</h2><p class=note>Launch {0}{2}. {3}.</p>\n"
      "<div class=columns><div><h3>Result</h3><table>",
      group.first + 1, Escaped(launch.kernel),
      group.count > 1 ? fmt::format(" and {} more alike", group.count - 1) : "",
      Escaped(diagnosis.setting));
  for (const Fact& fact : diagnosis.facts) {
    html += fmt::format("<tr><th>{}<td>{}", fact.label, Escaped(fact.text));
  }
  html += "</table></div>" + Pipes(diagnosis.totals) + "</div>";
  if (!diagnosis.advice.empty()) {
    html += "<h3>Advice</h3><ul>";
    for (const Advice& advice : diagnosis.advice) html += "<li>" + Escaped(advice.text);
    html += "</ul>\n";
  }
  if (!launch.timeline.empty()) {
    html += fmt::format(
        "<h3>Timeline</h3><div class=timeline><script type=application/json>{}</script></div>\n",
        TimelineData(launch));
  } else if (launch.timeline_is_cut) {
    html += "<p class=note>Earlier launches have used up the room for timelines.</p>\n";
  }
  return html + Buffers(launch) + Lines(diagnosis, sources) + Stalls(diagnosis, sources) +
         "</section>\n";
}

std::string Index(const std::vector<LaunchGroup>& groups) {
  std::string html =
      "<section><table><tr><th class=number>Launch<th>Kernel<th class=number>Blocks"
      "<th class=number>Times<th class=number>Task time";
  for (size_t index = 0; index < groups.size(); ++index) {
    const LaunchGroup& group = groups[index];
    std::string name = Escaped(group.launch->kernel);
    if (index < kLaunchesOnPage)
      name = fmt::format("<a href=#launch{}>{}</a>", group.first + 1, name);
    html += fmt::format(
        "<tr><td class=number>{}<td>{}<td class=number>{}<td class=number>{}<td "
        "class=number>{:.3f} us",
        group.first + 1, name, group.launch->blocks.size(), group.count,
        group.launch->time.task_us);
  }
  return html + "</table></section>\n";
}

}  // namespace

std::string HtmlPage(Launches launches) {
  SourceLines sources;
  const std::vector<LaunchGroup> groups = GroupLaunches(launches);
  std::string body = groups.empty()      ? "<p>No kernel launch was timed.</p>"
                     : groups.size() > 1 ? Index(groups)
                                         : "";
  for (size_t index = 0; index < groups.size() && index < kLaunchesOnPage; ++index) {
    body += Section(groups[index], sources);
  }
  return fmt::format(
      "<!doctype html>\n<html lang=en><head><meta charset=utf-8>"
      "<meta name=viewport content='width=device-width,initial-scale=1'>"
      "<title>ascsim profile</title><style>{}</style></head>\n<body><h1>ascsim profile</h1>"
      "<p class=note>Every time on this page is modelled, not measured on a card.</p>\n"
      "{}<script>{}</script></body></html>\n",
      kPageStyle, body, kTimelineScript);
}

}  // namespace ascsim
