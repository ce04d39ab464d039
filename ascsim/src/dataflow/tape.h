// The dynamic dependence graph of a launch: a node for each value that a lane took, with its
// operands and its float64 shadow. Only the latest nodes are kept.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "ascsim/explanation.h"
#include "checker/interval_map.h"
#include "dataflow/callers.h"
#include "dataflow/elements.h"

namespace ascsim::dataflow {

using NodeId = uint32_t;  // Zero: none. An operand's is less than its user's.

// One call in the source, or one step of a library call.
struct Step {
  auto Key() const {
    return std::tuple(call.where.line, call.where.file, call.name, formula, operation, type, from,
                      rounding, comparison, is_in_library, stack);
  }

  Call call{};
  Formula formula = Formula::kUnknown;
  Operation operation = Operation::kMove;
  Type type = Type::kFloat;
  Type from = Type::kFloat;
  AscendC::RoundMode rounding = AscendC::RoundMode::CAST_NONE;
  AscendC::CMPMODE comparison = AscendC::CMPMODE::EQ;
  bool is_in_library = false;
  uint32_t stack = 0;  // See Callers. Zero: any.

  bool is_used = false;  // Something has read a result of it.
  // Of kScalarCode: how often it ran after new values were read, and what it gave.
  uint32_t chances_to_vary = 0;
  NodeId last_read = 0;
  double last_value = 0;
  bool has_varied = false;
};

struct Node {
  uint64_t address() const { return uint64_t{operands[1]} << 32 | operands[0]; }  // Of a kLoad.

  double value;   // The kernel's.
  double shadow;  // As it would be had nothing been rounded.
  NodeId operands[3];
  uint32_t step;
};

// The results of one execution of a call, which have consecutive ids.
struct Batch {
  NodeId first;
  uint32_t count;
};

// The latest copy or scalar store to some bytes of global memory.
struct Stored {
  NodeId NodeAt(uint64_t at) const { return first + (at - address) / element_bytes; }
  bool operator==(const Stored&) const = default;

  NodeId first = 0;  // Zero: there was none.
  uint64_t address = 0;
  uint32_t element_bytes = 1;
  uint32_t step = 0;
  uint32_t core = 0;
  uint32_t iteration = 0;
};

// Whether the step's results are integers or bits, which no rounding error adds to.
bool IsDiscrete(const Step& step);
// Whether it only brings a value in, so that it has no operands to follow.
bool IsLeaf(const Step& step);
// What the step gives in float64.
double Evaluate(const Step& step, double a, double b, double c);

// The same, but the kernel's own result where no more can be known. `is_as_run`: the operands are
// those that the kernel had.
inline double Recompute(const Step& step, double value, bool is_as_run, double a, double b,
                        double c) {
  if (step.formula == Formula::kScalarCode || (is_as_run && IsDiscrete(step))) return value;
  return Evaluate(step, a, b, c);
}

class Tape {
 public:
  static constexpr NodeId kMostNodes = 1U << 30;  // Then the shadow stops.

  // `kept` is a power of two.
  Tape(uint32_t kept, Callers& callers);

  NodeId next() const { return next_; }
  bool is_full() const { return next_ >= kMostNodes; }
  bool Holds(NodeId id) const { return id != 0 && id < next_ && next_ - id < kept_; }
  const Node& operator[](NodeId id) const { return nodes_[id & (kept_ - 1)]; }
  NodeId Add(const Node& node) {
    nodes_[next_ & (kept_ - 1)] = node;
    return next_++;
  }
  // Notes that the nodes since `first` are one call's lanes.
  void CloseBatch(NodeId first);
  const std::deque<Batch>& batches() const { return batches_; }
  // How many of them end before this node.
  size_t BatchesBefore(NodeId id) const;
  std::optional<Batch> BatchOf(NodeId id) const;

  uint32_t Intern(const Step& step);
  std::deque<Step>& steps() { return steps_; }
  const std::deque<Step>& steps() const { return steps_; }
  const Step& StepOf(NodeId id) const { return steps_[(*this)[id].step]; }

  Callers& callers() { return callers_; }
  std::vector<ProgramLine> CallersOf(const Step& step) const;
  // `text`, at the step's line or at that of its caller so many levels up, with the next callers.
  Remark RemarkOn(const Step& step, const std::string& text, size_t levels_up = 0) const;

  IntervalMap<Stored>& stores() { return stores_; }
  const IntervalMap<Stored>& stores() const { return stores_; }
  Stored StoredAt(uint64_t address) const;

 private:
  uint32_t kept_;
  Callers& callers_;
  NodeId next_ = 1;
  std::unique_ptr<Node[]> nodes_;
  std::deque<Batch> batches_;
  std::deque<Step> steps_;
  std::map<decltype(Step{}.Key()), uint32_t> step_numbers_;
  IntervalMap<Stored> stores_;
};

}  // namespace ascsim::dataflow
