// Runs the slices of some wrong elements again with one change, and keeps the changes that put all
// of them right.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "dataflow/repairs.h"

namespace ascsim::dataflow {

// In the order in which they are believed.
enum class Change : uint8_t { kCall, kOperand, kConstant, kIndex, kMissingCall };

// One entry of a slice, as a change sees it.
struct Visit {
  double Operand(int i) const { return values[entry.operands[i]]; }
  double AsRun() const { return With(*entry.step); }
  double With(const Step& step) const { return example.slice.Compute(entry, step, values); }
  // With `change(i, old value)` for each of its operands.
  double WithOperands(const std::function<double(int, double)>& change) const;

  const Example& example;
  const Slice::Entry& entry;
  const std::vector<double>& values;
};
using Rewrite = std::function<double(const Visit&)>;

// Where a change is made.
struct Target {
  enum Reach : uint8_t {
    kOneCaller,    // The step, or all the steps of its library call.
    kAllCallers,   // A helper function may be wrong for each of them.
    kEveryResult,  // The rewrite sees every entry that has operands.
  };

  const Step& step() const { return *entry.step; }

  const Slice::Entry& entry;  // The step's first, in the first example.
  Reach reach = kOneCaller;
  const Step* blamed = nullptr;  // If not the step itself.
};

bool IsAuthorsCall(const Step& step);
bool IsOfSameCall(const Step& one, const Step& other);
// Whether an operand of a library call's step comes from outside the call.
bool IsArgument(const Slice& slice, const Slice::Entry& entry, int operand);

class RepairSearch {
 public:
  RepairSearch(const Tape& tape, std::span<const Example> examples);

  const Tape& tape() const { return tape_; }
  const Slice& first_slice() const { return examples_[0].slice; }

  // `text` goes on from "they come right ". Gives whether they do.
  bool Try(Change change, const Target& target, const std::string& text, const Rewrite& rewrite);
  // The same for a change that has a number to choose, which is looked for near `start`; or, with
  // no start, in all of float's usual range.
  void Solve(Change change, const Target& target, std::optional<double> start,
             const std::function<std::string(double)>& text,
             const std::function<double(const Visit&, double)>& rewrite);
  // The change that has just been found also points at this step.
  void AlsoBlame(const Step& step, const std::string& text);

  // The steps whose results the call of node `user` could have read in the lane of node `lane`, the
  // latest first.
  std::vector<const Step*> EarlierSteps(NodeId user, NodeId lane);
  std::optional<double> EarlierValue(NodeId user, NodeId lane, const Step& source);

  bool HasCloseFit() const;
  bool HasRepairOf(const Step& call) const;
  std::vector<Repair> Ranked();

 private:
  struct Found {
    Change change;
    double miss;  // The worst error that is left, over its tolerance.
    Repair repair;
  };

  bool is_spent() const;
  std::span<const double> Powers() const;
  const std::vector<Batch>& LatestResults(NodeId user, uint32_t lanes);
  double ResultOf(const Example& example, const Target& target, const Rewrite& rewrite,
                  double power);
  std::optional<double> Miss(const Target& target, const Rewrite& rewrite, double power);
  void Keep(Change change, double miss, const Target& target, const std::string& text);

  const Tape& tape_;
  std::span<const Example> examples_;
  bool has_scalar_code_ = false;
  uint64_t evaluations_ = 0;
  std::map<std::pair<size_t, uint32_t>, std::vector<Batch>> latest_results_;
  std::vector<Found> found_;
};

}  // namespace ascsim::dataflow
