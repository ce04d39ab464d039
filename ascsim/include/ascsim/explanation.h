// From the wrong elements of an output to the lines that made them. See Session::Explain.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "ascsim/element.h"

namespace ascsim {

struct WrongElement {
  int64_t index = 0;
  double want = 0;
  double tolerance = 0;
};

struct WrongOutput {
  Type type = Type::kFloat;
  std::vector<int64_t> shape;
  std::vector<std::pair<int64_t, int64_t>> runs;  // Each [begin, end) of wrong indices, in order.
  std::vector<WrongElement> samples;              // A few dozen of them, evenly spread.
};

// Something that is said of one line.
struct Remark {
  std::string file;
  int line = 0;
  std::string text;
};

// How one element came to be.
struct History {
  int64_t index = 0;
  std::string core;       // Empty if no core stored it.
  int64_t iteration = 0;  // How often that core had run the storing line before.
  Remark stored_by;
  std::vector<Remark> computed_by;  // In program order.
  std::vector<Remark> inputs;       // The elements that it came from, by the line that loaded them.
};

struct Explanation {
  std::string cause;  // "rounding", "formula", "unwritten" or "unknown".
  std::string summary;
  std::vector<Remark> suspects;        // The likeliest first.
  std::vector<std::string> in_common;  // Of the wrong elements.
  History history;                     // Of one of them.
};

// Lines of text, each of which starts with `indent`.
std::string Describe(const Explanation& explanation, const std::string& indent = "");
std::string ToJson(const Explanation& explanation);
// The output as rows and columns, shaded by the share of each cell's elements that is wrong.
std::string ToSvg(const WrongOutput& output);

}  // namespace ascsim
