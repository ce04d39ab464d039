#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <sstream>
#include <tuple>

#include "profile/diagnosis.h"
#include "profile/formats.h"

namespace ascsim {
namespace {

constexpr size_t kWidth = 100;
constexpr size_t kSummaryLines = 8;
constexpr size_t kSummaryStalls = 4;
constexpr size_t kSummaryBuffers = 12;
constexpr size_t kDetailedLaunches = 6;

std::string Bullet(const std::string& text) {
  std::string wrapped = "    -";
  size_t column = wrapped.size();
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (column + 1 + word.size() > kWidth && column > 5) {
      wrapped += "\n     ";
      column = 5;
    }
    wrapped += ' ' + word;
    column += 1 + word.size();
  }
  return wrapped + '\n';
}

std::string Heading(const LaunchGroup& group) {
  return fmt::format("{} (launch {}{})", group.launch->kernel, group.first + 1,
                     group.count > 1 ? fmt::format(" and {} more alike", group.count - 1) : "");
}

std::string CallersRow(const LineProfile& line) {
  return line.callers.empty() ? "" : fmt::format("{:28}{}\n", "", CallersText(line));
}

std::string BufferMap(const LaunchProfile& launch) {
  if (launch.buffers.empty()) return "";
  std::string text = fmt::format("  Unified Buffer, used up to byte {} of {}\n",
                                 launch.unified_bytes_used, launch.chip->unified_bytes);
  size_t width = 1;
  const auto shown = launch.buffers | std::views::take(kSummaryBuffers);
  for (const BufferProfile& buffer : shown) width = std::max(width, buffer.name.size());
  for (const BufferProfile& buffer : shown) {
    text += fmt::format("    {:#07x}{:>9} bytes  {:<{}}  {}:{}\n", buffer.address, buffer.bytes,
                        buffer.name.empty() ? "-" : buffer.name, width, buffer.file, buffer.line);
  }
  if (launch.buffers.size() > kSummaryBuffers)
    text += fmt::format("    and {} more\n", launch.buffers.size() - kSummaryBuffers);
  return text;
}

std::string Details(const LaunchGroup& group) {
  const Diagnosis diagnosis(*group.launch);
  std::string text = fmt::format("{}\n  {}\n", Heading(group), diagnosis.setting);
  for (const Fact& fact : diagnosis.facts)
    text += fmt::format("  {:<15}{}\n", fact.label, fact.text);
  text += "  Pipes busy, mean per core\n";
  const int width = group.launch->mix.cube > 0 ? 11 : 7;
  for (const PipeLoad& load : diagnosis.totals.loads) {
    text +=
        fmt::format("    {:<{}}{:>12.3f} us {:>4.0f}%  {:.<25}\n", load.label, width, load.busy_us,
                    100 * load.share, std::string(std::lround(25 * load.share), '#'));
  }
  if (!diagnosis.costly_lines.empty()) text += "  Costliest lines, mean per core\n";
  for (const CostlyLine& costly : diagnosis.costly_lines | std::views::take(kSummaryLines)) {
    text += fmt::format("    {:<7}{:>12.3f} us  {:<14} {}\n", NameOf(costly.line->pipe),
                        costly.per_core_us, costly.line->call, costly.place);
    text += CallersRow(*costly.line);
  }
  if (!diagnosis.stalls.empty()) text += "  Longest waits, mean per core\n";
  for (const Stall& stall : diagnosis.stalls | std::views::take(kSummaryStalls)) {
    text += fmt::format("    {:<{}}{:>12.3f} us  for {}, in {} at {}\n", stall.pipe, width,
                        stall.per_core_us, stall.cause, stall.line->call, PlaceOf(*stall.line));
    text += CallersRow(*stall.line);
  }
  text += BufferMap(*group.launch);
  text += diagnosis.advice.empty() ? "  Advice: none\n" : "  Advice\n";
  for (const Advice& advice : diagnosis.advice) text += Bullet(advice.text);
  return text;
}

}  // namespace

std::vector<LaunchGroup> GroupLaunches(Launches launches) {
  std::vector<LaunchGroup> groups;
  std::map<std::tuple<std::string_view, size_t, double, double>, size_t> known;
  for (size_t index = 0; index < launches.size(); ++index) {
    const LaunchProfile& launch = launches[index];
    const auto [entry, is_new] = known.try_emplace(
        {launch.kernel, launch.BlockCount(), launch.time.task_us, launch.time.vec_us},
        groups.size());
    if (is_new) groups.push_back({&launch, index, 0});
    ++groups[entry->second].count;
  }
  return groups;
}

std::string SummaryText(Launches launches) {
  if (launches.empty()) return "No kernel launch was timed.\n";
  std::string text;
  const std::vector<LaunchGroup> groups = GroupLaunches(launches);
  for (size_t index = 0; index < groups.size(); ++index) {
    if (index > 0 && index <= kDetailedLaunches) text += '\n';
    const ModelledTime& time = groups[index].launch->time;
    text += index < kDetailedLaunches
                ? Details(groups[index])
                : fmt::format("{}: {:.3f} us +/- {:.2f} us (modelled)\n", Heading(groups[index]),
                              time.task_us, time.error_us);
  }
  return text;
}

}  // namespace ascsim
