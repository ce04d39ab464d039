// The command line as typed, and its translation into the library's terms.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/operators.h"
#include "lab/accuracy/errors.h"
#include "lab/files/generate.h"
#include "lab/files/operands.h"

namespace ogive::cli {

// A flag means the same in every command that takes it.
struct Arguments {
  bool json = false;
  std::string op;
  std::vector<std::string> files;
  std::string output;
  std::string device = "cpu";
  std::string accuracy = "standard";
  std::string approximate = "none";
  std::vector<std::string> dtypes;
  std::vector<std::string> shapes;
  std::vector<std::string> tensors;
  int threads = 0;

  std::string distribution = "normal";
  uint64_t seed = 0;
  std::optional<double> rtol;
  std::optional<double> atol;
  uint64_t stride = 1;
  std::vector<double> second_inputs;
  std::string plot;

  std::string kernel;
  std::string chip;
  std::string cann;
  std::string against;
  std::string page;
  std::vector<std::string> defines;
  std::string note;
  std::string log;
  int last = 0;
  double time_limit = 0;
  std::string numerics;
  std::string form;

  std::string problem;
  std::string reference;
  std::vector<std::string> inputs;
  std::vector<std::string> attributes;
  std::optional<double> share;
  int64_t longest = 0;
  std::string python;
  int listed_case = 0;
  int cores = 0;
  bool only_listed = false;
  bool writes_compile_commands = false;
  std::string required = "correct";

  std::vector<int> diffed;
  int restored = 0;
  int trial = 0;
  std::string real_status;
  std::vector<double> real_times;
  std::optional<double> real_score;
};

// Throws an Error that quotes the text and shows a right one.
lab::Distribution ParseDistribution(std::string_view text);

// --device, --accuracy and --approximate. The result borrows from the arguments.
Options OptionsOf(const Arguments& arguments);
lab::FileOptions FileOptionsOf(const Arguments& arguments);
std::vector<DType> DTypesOf(const Arguments& arguments);

// --rtol and --atol, if either is given.
std::optional<lab::Tolerance> ToleranceOf(const Arguments& arguments);

using NamedValues = std::map<std::string, std::string>;

// The ASCSIM_* variables that are set, if they steer this device.
NamedValues ModelSettingsOf(std::string_view device);
// Throws if those would leave the results uncomputed.
void RequireValues(std::string_view device);

// The type of a command that works on one; float32 unless given.
DType DTypeOf(const Arguments& arguments);

}  // namespace ogive::cli
