#include "cli/output.h"

#include <fmt/format.h>

#include "cli/commands.h"
#include "tensorio/command_line.h"

namespace ogive::cli {
namespace {

struct Measure {
  const char* key;
  const char* label;
  lab::Worst lab::ErrorSummary::*worst;
};

constexpr Measure kMeasures[] = {
    {"absolute", "worst error", &lab::ErrorSummary::absolute},
    {"scaled", "  over max(1, |y|)", &lab::ErrorSummary::scaled},
    {"relative", "  relative", &lab::ErrorSummary::relative},
    {"ulp", "  in ULP", &lab::ErrorSummary::ulp},
    {"of_tolerance", "  over its tolerance", &lab::ErrorSummary::of_tolerance},
};

}  // namespace

void Print(const Arguments& arguments, const Json& json, std::string_view text) {
  Write(arguments.json ? json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n" : text);
}

void Write(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void Warn(std::string_view message) {
  tensorio::PrintToStderr(fmt::format("ogive: warning: {}\n", message));
}

std::string SettingsText(const NamedValues& settings) {
  std::string text;
  for (const auto& [name, value] : settings) text += fmt::format(" {}={}", name, value);
  return text.empty() ? "" : ", with" + text;
}

int Fail(const Arguments& arguments, int status, std::string_view message) {
  tensorio::PrintToStderr(fmt::format("ogive: error: {}\n", message));
  Print(arguments, {{"error", message}, {"status", status}}, "");
  return status;
}

Json Number(double value) {
  if (std::isfinite(value)) return value;
  return std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf";
}

std::string ValidText(const std::string& text) {
  return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
}

Json ToJson(std::span<const Finding> findings) {
  Json list = Json::array();
  for (const Finding& finding : findings) {
    list.push_back({{"id", finding.id},
                    {"severity", finding.severity},
                    {"file", finding.file},
                    {"line", finding.line},
                    {"message", finding.message}});
  }
  return list;
}

std::string ToText(std::span<const Finding> findings) {
  std::string text;
  for (const Finding& finding : findings) {
    const std::size_t first_line = std::min(finding.message.find('\n'), finding.message.size());
    const std::string line = finding.line > 0 ? fmt::format(":{}", finding.line) : "";
    text += fmt::format("{}{}: {}: {} [{}]{}\n", finding.file, line, finding.severity,
                        finding.message.substr(0, first_line), finding.id,
                        finding.message.substr(first_line));
  }
  return text;
}

std::string StandardText(const Arguments& arguments) {
  const std::optional<lab::Tolerance> tolerance = ToleranceOf(arguments);
  return tolerance ? fmt::format("rtol {}, atol {}", tolerance->rtol, tolerance->atol)
                   : arguments.accuracy + " accuracy";
}

void Columns::Fit(const std::vector<std::string>& row) {
  widths_.resize(std::max(widths_.size(), row.size()));
  for (std::size_t i = 0; i < row.size(); ++i) widths_[i] = std::max(widths_[i], row[i].size());
}

std::string Columns::Line(const std::vector<std::string>& row) const {
  std::string line;
  for (std::size_t i = 0; i < row.size(); ++i) {
    line.append(row[i]).append(widths_[i] + 2 - row[i].size(), ' ');
  }
  return line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
}

std::string Table(const std::vector<std::vector<std::string>>& rows) {
  Columns columns;
  for (const auto& row : rows) columns.Fit(row);
  std::string text;
  for (const auto& row : rows) text += columns.Line(row);
  return text;
}

std::vector<int64_t> ResultPrinter::Position(int64_t index) const {
  std::vector<int64_t> position = shape_.value_or(std::vector<int64_t>());
  for (auto axis = position.rbegin(); axis != position.rend(); ++axis) {
    const int64_t extent = *axis;
    *axis = index % extent;
    index /= extent;
  }
  return position;
}

Json ResultPrinter::ToJson(const lab::Result& result) const {
  Json json = {
      {"x", Number(result.x)}, {"got", Number(result.got)}, {"want", Number(result.expected.want)}};
  if (info_.input_count == 2) json["second"] = Number(result.second);
  if (shape_) {
    json["index"] = result.index;
    json["position"] = Position(result.index);
  }
  return json;
}

std::string ResultPrinter::ToText(const lab::Result& result) const {
  const int digits = dtype_ == DType::kFloat64 ? 17 : 9;
  const std::string_view first = info_.form == Form::kLinear ? "sum" : info_.inputs[0].name;
  std::string text = fmt::format("{} = {:.{}g}", first, result.x, digits);
  if (info_.input_count == 2)
    text += fmt::format(", {} = {:.{}g}", info_.inputs[1].name, result.second, digits);
  if (shape_) text = tensorio::ShapeText(Position(result.index)) + ", " + text;
  return fmt::format("{}: got {:.{}g}, want {:.{}g}", text, result.got, digits,
                     result.expected.want, digits);
}

Json ResultPrinter::ToJson(const lab::ErrorSummary& errors) const {
  Json json = {{"ok", errors.outside == 0},
               {"elements", errors.count},
               {"outside", errors.outside},
               {"share_outside", errors.share_outside()},
               {"first_outside", errors.first_outside ? ToJson(*errors.first_outside) : Json()},
               {"mean_error", Number(errors.mean_error())}};
  for (const Measure& measure : kMeasures) {
    const lab::Worst& worst = errors.*measure.worst;
    Json& entry = json["worst"][measure.key];
    if (worst.value < 0) continue;
    entry = ToJson(worst.at);
    entry["error"] = Number(worst.value);
  }
  return json;
}

std::string ResultPrinter::ToText(const lab::ErrorSummary& errors) const {
  std::vector<std::vector<std::string>> rows;
  for (const Measure& measure : kMeasures) {
    const lab::Worst& worst = errors.*measure.worst;
    if (worst.value >= 0)
      rows.push_back({measure.label, fmt::format("{:.3g}", worst.value), "at " + ToText(worst.at)});
  }
  rows.push_back({"mean error", fmt::format("{:.3g}", errors.mean_error())});
  rows.push_back({"outside tolerance", fmt::format("{:.3g}%", 100 * errors.share_outside()),
                  fmt::format("{} of {} elements", errors.outside, errors.count)});
  if (errors.first_outside)
    rows.push_back({"  the first", "", "at " + ToText(*errors.first_outside)});
  return Table(rows);
}

}  // namespace ogive::cli
