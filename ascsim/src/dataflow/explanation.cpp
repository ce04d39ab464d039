// An explanation as text, as JSON and as a picture.
#include "ascsim/explanation.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>
#include <nlohmann/json.hpp>

#include "checker/reporter.h"
#include "dataflow/explanation_json.h"
#include "dataflow/patterns.h"

namespace ascsim {
namespace {

constexpr int64_t kMostMapColumns = 128;
constexpr int64_t kMostMapRows = 48;
constexpr int64_t kMapPixels = 1024;  // Across the cells. The labels take a margin and two lines.
constexpr int64_t kMapMargin = 64;
constexpr int64_t kMapLine = 18;
constexpr int64_t kLeastCellPixels = 8;
constexpr int64_t kMostCellPixels = 16;

std::string PlaceOf(const Remark& remark) {
  return Place(SourceLine{remark.file.c_str(), remark.line});
}

}  // namespace

std::string Describe(const Explanation& explanation, const std::string& indent) {
  std::string text = fmt::format("{}why: {}\n", indent, explanation.summary);
  const auto list = [&](const std::vector<Remark>& remarks) {
    for (const Remark& remark : remarks)
      text += fmt::format("{}  {}: {}\n", indent, PlaceOf(remark), remark.text);
  };
  list(explanation.suspects);
  for (const std::string& pattern : explanation.in_common)
    text += fmt::format("{}which: {}\n", indent, pattern);
  const History& history = explanation.history;
  if (history.core.empty()) return text;
  text += fmt::format("{}element {} was stored by {}, in iteration {} of {} at {}{}\n", indent,
                      history.index, history.core, history.iteration, history.stored_by.text,
                      PlaceOf(history.stored_by),
                      history.inputs.empty() && history.computed_by.empty() ? "" : ", from");
  list(history.inputs);
  list(history.computed_by);
  return text;
}

std::string ToJson(const Explanation& explanation) {
  return nlohmann::json(explanation).dump(2, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string ToSvg(const WrongOutput& output) {
  const int64_t count = std::max<int64_t>(dataflow::CountOf(output), 1);
  int64_t row = dataflow::RowLengthOf(output);
  if (row == count) {  // A single row is folded.
    for (row = 64; row * kMostMapRows < count;) row *= 2;
  }
  const int64_t rows = (count + row - 1) / row;
  const int64_t across = (row + kMostMapColumns - 1) / kMostMapColumns;
  const int64_t down = (rows + kMostMapRows - 1) / kMostMapRows;
  const int64_t width = (row + across - 1) / across;
  const int64_t height = (rows + down - 1) / down;
  std::vector<std::pair<int64_t, int64_t>> cells(width * height);  // Wrong, and all.
  const auto cell_of = [&](int64_t i) -> auto& {
    return cells[i / row / down * width + i % row / across];
  };
  for (int64_t index = 0; index < count; ++index) ++cell_of(index).second;
  for (const auto& [begin, end] : output.runs) {
    for (int64_t index = begin; index < end; ++index) ++cell_of(index).first;
  }
  // A few cells are drawn large.
  const int64_t pixels =
      std::clamp(kMapPixels / std::max(width, 2 * height), kLeastCellPixels, kMostCellPixels);
  std::map<int64_t, std::string> paths;  // By quarters of the cell that are wrong.
  for (int64_t cell = 0; cell < width * height; ++cell) {
    const auto [wrong, all] = cells[cell];
    if (all == 0) continue;
    paths[(4 * wrong + all - 1) / all] +=
        fmt::format("M{} {}h{n}v{n}h-{n}z", kMapMargin + cell % width * pixels,
                    kMapLine + cell / width * pixels, fmt::arg("n", pixels - 1));
  }
  const int64_t bottom = kMapLine + height * pixels;
  const std::string legend = fmt::format(
      "Wrong elements are red, in rows of {}{}", row,
      across * down > 1
          ? fmt::format("; a cell is {} by {} of them, and darker with more", down, across)
          : "");
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{0}" height="{1}" )"
      R"(viewBox="0 0 {0} {1}" font-size="11" font-family="sans-serif" fill="currentColor">)"
      "<title>{2}</title>",
      kMapMargin + kMapPixels, bottom + kMapLine, legend);
  for (const auto& [quarters, path] : paths) {
    svg += fmt::format(R"(<path fill="{}" fill-opacity="{:.1f}" d="{}"/>)",
                       quarters == 0 ? "#888" : "#d22", 0.2 + 0.2 * quarters, path);
  }
  const auto label = [&](int64_t x, int64_t y, const char* anchor, const std::string& text) {
    svg += fmt::format(R"(<text x="{}" y="{}" text-anchor="{}">{}</text>)", x, y, anchor, text);
  };
  for (int64_t x = 0; x < width; x += std::bit_ceil<uint64_t>(kMapMargin / pixels))
    label(kMapMargin + x * pixels, kMapLine - 5, "start", fmt::format("+{}", x * across));
  for (int64_t y = 0; y < height; y += std::bit_ceil<uint64_t>(kMapLine / pixels + 1))
    label(kMapMargin - 5, kMapLine + y * pixels + 9, "end", std::to_string(y * down * row));
  label(kMapMargin, bottom + kMapLine - 4, "start", legend);
  return svg + "</svg>";
}

}  // namespace ascsim
