#include "dataflow/slice.h"

#include <algorithm>
#include <queue>

namespace ascsim::dataflow {
namespace {

constexpr size_t kMostEntries = 1 << 18;

}  // namespace

Slice::Slice(const Tape& tape, NodeId root) {
  // Operands are older than their users, so taking the newest first meets each node in one go.
  std::priority_queue<NodeId> left;
  for (left.push(root); !left.empty(); left.pop()) {
    const NodeId id = left.top();
    if (!entries_.empty() && entries_.back().id == id) continue;
    const Node& node = tape[id];
    const Step& step = tape.StepOf(id);
    const bool is_followed = !IsLeaf(step) && !IsConstant(step) && entries_.size() < kMostEntries &&
                             node.operands[0] != 0 &&
                             std::ranges::all_of(node.operands, [&](NodeId operand) {
                               return operand == 0 || tape.Holds(operand);
                             });
    entries_.push_back({id, node, &step, {is_followed ? 0 : kNone, kNone, kNone}});
    for (const NodeId operand : node.operands) {
      if (is_followed && operand != 0) left.push(operand);
    }
  }
  std::ranges::reverse(entries_);
  for (Entry& entry : entries_) {
    kernel_values_.push_back(entry.node.value);
    if (!entry.has_operands()) continue;
    for (int i = 0; i < 3; ++i) {
      if (entry.node.operands[i] == 0) continue;
      entry.operands[i] = static_cast<int32_t>(
          std::ranges::lower_bound(entries_, entry.node.operands[i], {}, &Entry::id) -
          entries_.begin());
      const Entry& source = entries_[entry.operands[i]];
      entry.is_of_input |= source.is_of_input || Line(*source.step) != Line(*entry.step);
    }
    if (entry.step->formula == Formula::kScalarCode &&
        entries_[entry.operands[0]].step->formula != Formula::kScalarCode) {
      read_by_scalar_code_.push_back(entry.operands[0]);
    }
  }
}

double Slice::Compute(const Entry& entry, const Step& step,
                      const std::vector<double>& values) const {
  if (!entry.has_operands()) return entry.node.shadow;
  double operands[3] = {};
  bool is_as_run = &step == entry.step;
  for (int i = 0; i < 3; ++i) {
    if (entry.operands[i] == kNone) continue;
    operands[i] = values[entry.operands[i]];
    is_as_run &= IsSame(operands[i], kernel_values_[entry.operands[i]]);
  }
  return Recompute(step, entry.node.value, is_as_run, operands[0], operands[1], operands[2]);
}

double Slice::LocalError(const Entry& entry) const {
  if (!entry.has_operands()) return 0;
  const double exact = Compute(entry, *entry.step, kernel_values_);
  return IsSame(exact, entry.node.value) ? 0 : entry.node.value - exact;
}

}  // namespace ascsim::dataflow
