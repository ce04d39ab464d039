#include <fmt/format.h>

#include <algorithm>

#include "dataflow/changes.h"

namespace ascsim::dataflow {
namespace {

constexpr size_t kRecentResults = 8;

// The elements of a reduction are the operands that are no partial results.
bool IsSourceOperand(const Visit& visit, int operand, int wanted) {
  const Slice& slice = visit.example.slice;
  const Step& step = *visit.entry.step;
  if (step.is_in_library) return IsArgument(slice, visit.entry, operand);
  if (step.formula != Formula::kReduce) return operand == wanted;
  return slice.entries()[visit.entry.operands[operand]].step != &step;
}

// The node that says in which lane an operand is.
NodeId LaneOf(const Slice::Entry& entry, int operand) {
  return entry.step->formula == Formula::kReduce ? entry.node.operands[operand] : entry.id;
}

}  // namespace

void TryOtherSource(RepairSearch& search, const Target& target) {
  const Step& step = target.step();
  const Slice::Entry& entry = target.entry;
  const bool has_two =
      !step.is_in_library && step.formula != Formula::kReduce && entry.operands[1] != Slice::kNone;
  for (const Step* source : search.EarlierSteps(entry.id, LaneOf(entry, 0))) {
    if (source->type != step.from) continue;
    for (int which = 0; which < (has_two ? 2 : 1); ++which) {
      const auto replaced = [&](const Visit& visit) {
        return visit.WithOperands([&](int i, double value) {
          if (!IsSourceOperand(visit, i, which)) return value;
          return search.EarlierValue(visit.entry.id, LaneOf(visit.entry, i), *source)
              .value_or(value);
        });
      };
      const char* ordinal = !has_two ? "" : which == 0 ? "first " : "second ";
      const bool fits = search.Try(Change::kOperand, target,
                                   fmt::format("if the {}source of {} is the result of line {}",
                                               ordinal, step.call.name, source->call.where.line),
                                   replaced);
      if (fits && !source->is_used && source->formula != Formula::kLoad) {
        search.AlsoBlame(*source,
                         fmt::format("if line {} gets the result of this {}, which nothing reads",
                                     step.call.where.line, source->call.name));
      }
    }
  }
}

// As if the call had overwritten the results of one step, and spared those of another.
void TryOtherDestination(RepairSearch& search, const Target& target) {
  const Step& writer = target.step();
  std::vector<const Step*> earlier;
  for (const Step* other : search.EarlierSteps(target.entry.id, target.entry.id)) {
    const bool is_recent = earlier.size() < kRecentResults || other->formula == Formula::kLoad;
    if (is_recent && other->type == writer.type) earlier.push_back(other);
  }
  for (const Step* overwritten : earlier) {
    for (const Step* spared : earlier) {
      if (spared == overwritten) continue;
      const auto redirected = [&](const Visit& visit) {
        const bool is_writer = Line(*visit.entry.step) == Line(writer);
        return visit.WithOperands([&](int i, double value) {
          const Slice::Entry& source = visit.example.slice.entries()[visit.entry.operands[i]];
          if (is_writer) return value;
          if (source.step == &writer)
            return search.EarlierValue(source.id, source.id, *spared).value_or(value);
          if (source.step != overwritten) return value;
          const NodeId lane = LaneOf(visit.entry, i);
          const std::vector<const Step*> since = search.EarlierSteps(visit.entry.id, lane);
          // What the call wrote an iteration ago is not meant.
          if (std::ranges::find(since, &writer) > std::ranges::find(since, overwritten))
            return value;
          return search.EarlierValue(visit.entry.id, lane, writer).value_or(value);
        });
      };
      search.Try(
          Change::kOperand, {target.entry, Target::kEveryResult},
          fmt::format("if {} writes over the result of line {}, and not that of line {}",
                      writer.call.name, overwritten->call.where.line, spared->call.where.line),
          redirected);
    }
  }
}

}  // namespace ascsim::dataflow
