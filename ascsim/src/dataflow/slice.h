// The backward slice of one value: all that it was computed from, in a form that can be run again
// with one thing changed.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "dataflow/tape.h"

namespace ascsim::dataflow {

// A line of the source, as one chain of callers reaches it.
struct Line {
  explicit Line(const Step& step)
      : file(step.call.where.file), number(step.call.where.line), stack(step.stack) {}
  auto operator<=>(const Line&) const = default;

  std::string_view file;
  int number;
  uint32_t stack;
};

class Slice {
 public:
  static constexpr int32_t kNone = -1;
  struct Entry {
    bool has_operands() const { return operands[0] != kNone; }

    NodeId id;
    Node node;
    const Step* step;
    int32_t operands[3];       // Among the entries. None where the tape has lost one of them.
    bool is_of_input = false;  // It is not made of its own line's constants alone.
  };

  // The tape must hold `root`.
  Slice(const Tape& tape, NodeId root);

  const std::vector<Entry>& entries() const { return entries_; }  // In program order.
  const Entry& root() const { return entries_.back(); }
  // The values that scalar code read, after which the shadow restarted.
  const std::vector<int32_t>& read_by_scalar_code() const { return read_by_scalar_code_; }

  // An entry in float64, from the values of the entries before it.
  double Compute(const Entry& entry, const Step& step, const std::vector<double>& values) const;
  // By how much the kernel's value differs from the exact result of the kernel's operands.
  double LocalError(const Entry& entry) const;

  // Gives every entry the value `compute(entry, values so far)`.
  template <class Function>
  const std::vector<double>& Run(Function compute) const {
    values_.clear();
    for (const Entry& entry : entries_) values_.push_back(compute(entry, values_));
    return values_;
  }

 private:
  std::vector<Entry> entries_;
  std::vector<int32_t> read_by_scalar_code_;
  std::vector<double> kernel_values_;
  mutable std::vector<double> values_;
};

// Scalar code that gave the same value whatever it had read.
inline bool IsConstant(const Step& step) {
  return step.formula == Formula::kConstant ||
         (step.formula == Formula::kScalarCode && !step.has_varied && step.chances_to_vary > 0);
}

}  // namespace ascsim::dataflow
