#include "lab/accuracy/plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace ogive::lab {
namespace {

constexpr double kLeft = 70;
constexpr double kWidth = 768;
constexpr double kHeight = 200;
constexpr int kDecades = 8;

struct Tick {
  int bin;
  std::string_view label;
};

std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const unsigned char c : text) {
    if (c == '<' || c == '>' || c == '&') {
      escaped += fmt::format("&#{};", c);
    } else {
      escaped += c < ' ' ? ' ' : static_cast<char>(c);
    }
  }
  return escaped;
}

std::string Label(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'>{}</text>\n", x, y, anchor,
                     Escaped(text));
}

std::string Panel(std::span<const ErrorBin> bins, double top, int top_decade,
                  std::string_view caption, std::span<const Tick> ticks) {
  const auto x_of = [&](std::size_t bin) {
    return kLeft + kWidth * static_cast<double>(bin) / ErrorProfile::kBins;
  };
  const auto y_of = [&](double value) {
    return top + kHeight * std::clamp((top_decade - std::log10(value)) / kDecades, 0.0, 1.0);
  };
  std::string svg = Label(kLeft, top - 8, "start", caption);
  std::string grid;
  for (int decade = top_decade - kDecades; decade <= top_decade; ++decade) {
    const double y = y_of(std::pow(10.0, decade));
    grid += fmt::format("M{} {:.1f}h{}", kLeft, y, kWidth);
    svg += Label(kLeft - 6, y + 4, "end", fmt::format("1e{}", decade));
  }
  for (const Tick& tick : ticks) {
    grid += fmt::format("M{:.1f} {}v{}", x_of(tick.bin), top, kHeight);
    svg += Label(x_of(tick.bin), top + kHeight + 16, "middle", tick.label);
  }
  std::string bars;
  std::string bound;
  for (std::size_t i = 0; i < bins.size(); ++i) {
    if (bins[i].error > 0)
      bars += fmt::format("M{:.1f} {}V{:.1f}", x_of(i), top + kHeight, y_of(bins[i].error));
    if (bins[i].bound > 0) bound += fmt::format("{:.1f},{:.1f} ", x_of(i), y_of(bins[i].bound));
  }
  return svg +
         fmt::format(
             "<path d='{}' stroke='#ddd'/>\n<path d='{}' stroke='#2b6cb0' stroke-width='1.6'/>\n"
             "<polyline points='{}' fill='none' stroke='#c53030'/>\n",
             grid, bars, bound);
}

}  // namespace

std::string PlotErrors(const ErrorProfile& profile, std::string_view title) {
  double highest = 1e-20;
  for (const ErrorBin& bin : profile.by_binade) highest = std::max({highest, bin.error, bin.bound});
  const int top_decade = std::min(1, static_cast<int>(std::floor(std::log10(highest))) + 1);

  constexpr Tick kCentreTicks[] = {{0, "-8"},  {64, "-6"}, {128, "-4"}, {192, "-2"}, {256, "0"},
                                   {320, "2"}, {384, "4"}, {448, "6"},  {512, "8"}};
  constexpr Tick kBinadeTicks[] = {{1, "-3e38"},    {65, "-2e19"}, {129, "-1"},
                                   {193, "-5e-20"}, {256, "0"},    {319, "5e-20"},
                                   {383, "1"},      {447, "2e19"}, {511, "3e38"}};
  return "<svg xmlns='http://www.w3.org/2000/svg' width='870' height='580' "
         "font-family='sans-serif' font-size='12'>\n"
         "<rect width='100%' height='100%' fill='white'/>\n<g font-size='15' font-weight='bold'>" +
         Label(kLeft, 24, "start", title) + "</g>\n" +
         Label(kLeft, 44, "start", "Blue: worst abs(error) / max(1, abs(y)). Red: the bound.") +
         Panel(profile.centre, 80, top_decade, "x near zero", kCentreTicks) +
         Panel(profile.by_binade, 340, top_decade, "The whole line, by powers of two",
               kBinadeTicks) +
         "</svg>\n";
}

}  // namespace ogive::lab
