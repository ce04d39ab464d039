// The pieces that several commands print.
#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "cli/arguments.h"
#include "lab/accuracy/errors.h"

namespace ogive::cli {

using Json = nlohmann::json;

void Print(const Arguments& arguments, const Json& json, std::string_view text);

// To stdout and stderr. A failure is left for the end of the command to find.
void Write(std::string_view text);
void Warn(std::string_view message);

// ", with mhz=900 cache=cold", or nothing.
std::string SettingsText(const NamedValues& settings);

// JSON, XML and HTML must be valid UTF-8, and a file's name need not be.
std::string ValidText(const std::string& text);

// JSON has no infinity or NaN; they become "inf", "-inf" and "nan".
Json Number(double value);

Json ToJson(std::span<const Finding> findings);
std::string ToText(std::span<const Finding> findings);

// "standard accuracy", or "rtol 0.001, atol 0"
std::string StandardText(const Arguments& arguments);

// Columns as wide as their widest cell.
class Columns {
 public:
  void Fit(const std::vector<std::string>& row);
  std::string Line(const std::vector<std::string>& row) const;

 private:
  std::vector<std::size_t> widths_;
};

// The first row is the heading.
std::string Table(const std::vector<std::vector<std::string>>& rows);

// Prints judged results in an operator's own terms.
class ResultPrinter {
 public:
  // With a shape, results also say where they are.
  ResultPrinter(const OperatorInfo& info, DType dtype,
                std::optional<std::vector<int64_t>> shape = {})
      : info_(info), dtype_(dtype), shape_(std::move(shape)) {}

  Json ToJson(const lab::Result& result) const;
  Json ToJson(const lab::ErrorSummary& errors) const;
  std::string ToText(const lab::Result& result) const;
  std::string ToText(const lab::ErrorSummary& errors) const;

 private:
  std::vector<int64_t> Position(int64_t index) const;

  const OperatorInfo& info_;
  DType dtype_;
  std::optional<std::vector<int64_t>> shape_;
};

}  // namespace ogive::cli
