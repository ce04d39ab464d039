// A problem's own Python, in a child process.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "judge/elements.h"
#include "judge/problem/statement.h"

namespace ascsim::judge {

// Its errors name the file and the cause. A missing module or interpreter is Unavailable, and the
// rest are std::invalid_argument: IllegalCase if the function raised, hung or crashed in a call.
class Reference {
 public:
  struct Parameter {
    std::string name;
    std::string default_value;         // As JSON. Empty: it has none.
    std::vector<std::string> choices;  // The values that the code compares it with.
  };

  struct Result {
    std::vector<Operand> outputs;
    Buffers buffers;
    double seconds = 0;
  };

  // Imports the file.
  Reference(std::string python, std::string path, std::string function, double time_limit_s);
  ~Reference();

  const std::string& path() const { return path_; }
  const std::vector<Parameter>& parameters() const { return parameters_; }
  bool Takes(const std::string& keyword) const;
  // The 16-bit types that the code names, which it would not if the problem lacked them.
  const std::vector<ge::DataType>& named_types() const { return named_types_; }

  // Runs a script that makes sample data, and returns the case of each call that it makes.
  // `attributes` are added to the calls that lack them.
  std::vector<StatedCase> Record(const std::string& script, std::vector<std::string> arguments,
                                 const Attributes& attributes);
  // The outputs of each case, from a verify_result.py.
  std::vector<std::vector<StatedOperand>> ReadBounds(const std::string& script);

  // With `widens`, floats are given as float64. Threads take turns.
  Result Call(const std::vector<Operand>& inputs, const Attributes& attributes, bool widens);

 private:
  class Process;
  Process& Running();

  std::string python_;
  std::string path_;
  std::string function_;
  double time_limit_s_;
  std::vector<Parameter> parameters_;
  bool takes_any_keyword_ = false;
  std::vector<ge::DataType> named_types_;
  std::mutex mutex_;
  std::unique_ptr<Process> process_;
};

}  // namespace ascsim::judge
