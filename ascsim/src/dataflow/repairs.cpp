// Says which changes are tried at which steps, the cheap ones first.
#include "dataflow/repairs.h"

#include <algorithm>
#include <map>
#include <set>

#include "dataflow/changes.h"
#include "numerics/arithmetic.h"

namespace ascsim::dataflow {
namespace {

using Entries = std::vector<const Slice::Entry*>;

// Of each step, in program order. For a library call, the entry that first reads its argument.
Entries FirstEntries(const Slice& slice) {
  Entries firsts;
  std::set<const Step*> steps;
  std::set<Line> library_calls;
  for (const Slice::Entry& entry : slice.entries()) {
    const Step& step = *entry.step;
    const bool is_first = step.is_in_library
                              ? entry.has_operands() && IsArgument(slice, entry, 0) &&
                                    library_calls.emplace(step).second
                              : steps.insert(&step).second;
    if (is_first) firsts.push_back(&entry);
  }
  return firsts;
}

// Of each call, the entry whose result other lines read.
Entries Results(const Slice& slice) {
  std::map<Line, const Slice::Entry*> by_line;
  for (const Slice::Entry& entry : slice.entries()) {
    if (IsAuthorsCall(*entry.step) && entry.step->formula != Formula::kReduce)
      by_line[Line(*entry.step)] = &entry;
  }
  Entries results;
  for (const auto& [line, entry] : by_line) results.push_back(entry);
  std::ranges::sort(results);
  return results;
}

// A call that is missing after a load is said of the first line that reads it.
Target ForMissingCall(const Slice& slice, Target target) {
  if (target.step().formula != Formula::kLoad) return target;
  const auto reader = std::ranges::find_if(slice.entries(), [&](const Slice::Entry& entry) {
    return entry.has_operands() && std::ranges::count(entry.node.operands, target.entry.id) > 0;
  });
  if (reader != slice.entries().end()) target.blamed = reader->step;
  return target;
}

bool GivesFloats(const Step& step) {
  return IsFloating(step.type) && (step.formula == Formula::kLoad || IsAuthorsCall(step)) &&
         (step.formula != Formula::kReduce || step.operation == Operation::kMove);
}

void TryCheapChanges(RepairSearch& search, const Target& target, const Reporter& buffers,
                     int64_t row_length) {
  const Step& step = target.step();
  if (step.is_in_library) {
    TryOtherLibraryCall(search, target);
    return TryOtherSource(search, target);
  }
  if (step.formula == Formula::kLoad || step.formula == Formula::kStore) {
    TryOtherAddress(search, target, buffers, row_length);
  } else if (step.formula == Formula::kConstant || step.formula == Formula::kScalarCode) {
    TryOtherScalar(search, target);
  } else if (IsAuthorsCall(step) && target.entry.has_operands()) {
    TryOtherCall(search, target);
    if (step.formula == Formula::kReduce && step.operation == Operation::kMove) {
      TryLongerReduction(search, target, row_length);
    } else {
      TryOtherSource(search, target);
    }
  }
  if (GivesFloats(step)) TryMissingCall(search, ForMissingCall(search.first_slice(), target));
}

}  // namespace

std::vector<Repair> FindRepairs(const Tape& tape, const Reporter& buffers,
                                std::span<const Example> examples, int64_t row_length) {
  RepairSearch search(tape, examples);
  const Slice& slice = search.first_slice();
  const Entries firsts = FirstEntries(slice);
  for (const Slice::Entry* entry : firsts) TryCheapChanges(search, {*entry}, buffers, row_length);
  // A helper function may be wrong for every caller. That is tried at the second of them.
  for (const Slice::Entry* entry : firsts) {
    const Step& step = *entry->step;
    const auto is_earlier_caller = [&](const Slice::Entry* other) {
      return other < entry && IsOfSameCall(*other->step, step);
    };
    if (!step.is_in_library && std::ranges::count_if(firsts, is_earlier_caller) == 1 &&
        !search.HasRepairOf(step)) {
      TryCheapChanges(search, {*entry, Target::kAllCallers}, buffers, row_length);
    }
  }
  if (search.HasCloseFit()) return search.Ranked();
  for (const Slice::Entry* entry : Results(slice)) TryOtherDestination(search, {*entry});
  if (search.HasCloseFit()) return search.Ranked();
  for (const Slice::Entry* entry : firsts) {
    if (GivesFloats(*entry->step)) TryMissingBinaryCall(search, ForMissingCall(slice, {*entry}));
  }
  return search.Ranked();
}

}  // namespace ascsim::dataflow
