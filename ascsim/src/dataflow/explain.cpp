#include "dataflow/explain.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "dataflow/escapes.h"
#include "dataflow/patterns.h"
#include "dataflow/ranking.h"
#include "dataflow/repairs.h"
#include "numerics/arithmetic.h"

namespace ascsim::dataflow {
namespace {

using Entry = Slice::Entry;

constexpr size_t kMostExamples = 16;
constexpr size_t kMostSuspects = 5;
constexpr int64_t kRightOnesLookedFor = 256;

bool IsCall(const Step& step) {
  using enum Formula;
  return step.formula != kConstant && step.formula != kLoad && step.formula != kStore &&
         step.formula != kReinterpret && *step.call.name != '\0' && !IsConstant(step);
}

std::vector<Remark> ComputingLines(const Tape& tape, const Slice& slice) {
  std::map<Line, size_t> known;
  std::vector<const Entry*> latest;
  for (const Entry& entry : slice.entries()) {
    if (!IsCall(*entry.step)) continue;
    const auto [at, is_new] = known.try_emplace(Line(*entry.step), latest.size());
    if (is_new) latest.emplace_back();
    latest[at->second] = &entry;
  }
  std::vector<Remark> remarks;
  for (const Entry* entry : latest) {
    const Step& step = *entry->step;
    const Node& node = entry->node;
    std::string text = fmt::format("{} gave {}", step.call.name, NumberText(node.value));
    if (step.formula == Formula::kUnknown) {
      text += ", in a way that is not followed";
    } else if (NumberText(node.value) != NumberText(node.shadow)) {
      text += fmt::format(" (in float64, {})", NumberText(node.shadow));
    }
    remarks.push_back(tape.RemarkOn(step, text));
  }
  return remarks;
}

std::vector<Remark> InputElements(const Tape& tape, const Slice& slice, const Reporter& buffers) {
  struct Read {
    const Entry* first;
    std::set<int64_t> indices;
  };
  std::map<std::pair<Line, int>, Read> reads;
  for (const Entry& entry : slice.entries()) {
    if (entry.step->formula != Formula::kLoad) continue;
    const int buffer = buffers.GlobalIndex(entry.node.address());
    if (buffer < 0) continue;
    const uint64_t offset = entry.node.address() - buffers.launch().buffers[buffer].address;
    reads.try_emplace({Line(*entry.step), buffer}, Read{&entry, {}})
        .first->second.indices.insert(static_cast<int64_t>(offset / SizeOf(entry.step->type)));
  }
  std::vector<Remark> remarks;
  for (const auto& [key, read] : reads) {
    const std::set<int64_t>& indices = read.indices;
    const std::string buffer = buffers.GlobalName(key.second);
    remarks.push_back(tape.RemarkOn(
        *read.first->step, indices.size() == 1
                               ? fmt::format("element {} of {}, which is {}", *indices.begin(),
                                             buffer, NumberText(read.first->node.value))
                               : fmt::format("{} elements of {}, from {} to {}", indices.size(),
                                             buffer, *indices.begin(), *indices.rbegin())));
  }
  return remarks;
}

class Explainer {
 public:
  Explainer(const Tape& tape, const Reporter& buffers, uint64_t address, const WrongOutput& output)
      : tape_(tape), buffers_(buffers), address_(address), output_(output) {}

  Explanation Run() {
    result_.in_common = FindPatterns(tape_, buffers_.launch(), address_, output_);
    size_t unwritten = 0;
    std::vector<const WrongElement*> followed;
    for (const WrongElement& sample : output_.samples) {
      unwritten += tape_.StoredAt(AddressOf(sample.index)).first == 0 ? 1 : 0;
      if (NodeOf(sample.index) != 0) followed.push_back(&sample);
    }
    const size_t count = std::min(followed.size(), kMostExamples);
    for (size_t i = 0; i < count; ++i) {
      const WrongElement& sample = *followed[i * followed.size() / count];
      examples_.push_back({Slice(tape_, NodeOf(sample.index)), sample});
    }
    if (2 * unwritten > output_.samples.size()) {
      BlameStores();
    } else if (examples_.empty()) {
      Conclude("unknown",
               "their values are not followed: the launch is too long, or they come of an atomic "
               "copy, of the cube unit, or of bytes that were read as another type");
    } else {
      BlameValues();
    }
    WriteHistory();
    if (result_.suspects.size() > kMostSuspects) result_.suspects.resize(kMostSuspects);
    return std::move(result_);
  }

 private:
  uint64_t AddressOf(int64_t index) const { return address_ + index * SizeOf(output_.type); }

  // Zero unless the tape has the element as it is now.
  NodeId NodeOf(int64_t index) const {
    const uint64_t at = AddressOf(index);
    const Stored stored = tape_.StoredAt(at);
    if (!tape_.Holds(stored.first) || tape_.steps()[stored.step].formula != Formula::kStore)
      return 0;
    const NodeId id = stored.NodeAt(at);
    const double now =
        Decode(output_.type, BitsAt(reinterpret_cast<const std::byte*>(at), SizeOf(output_.type)));
    return IsSame(tape_[id].value, now) ? id : 0;
  }

  void Conclude(const char* cause, std::string summary) {
    result_.cause = cause;
    result_.summary = std::move(summary);
  }

  // If other calls of the same helper function made the same element and are not at fault, the
  // fault is where this call's way parts from theirs.
  size_t LevelsUpToFault(const Step& step) const {
    if (step.stack == 0 || examples_.empty()) return 0;
    std::map<uint32_t, const Step*> others;
    for (const Entry& entry : examples_[0].slice.entries()) {
      const Step& other = *entry.step;
      if (other.stack != 0 && other.stack != step.stack && IsSameCall(other.call, step.call))
        others.emplace(other.stack, &other);
    }
    const std::vector<ProgramLine> own = tape_.CallersOf(step);
    size_t levels = 0;
    for (const auto& [stack, other] : others) {
      const std::vector<ProgramLine> theirs = tape_.CallersOf(*other);
      const size_t shared = std::ranges::mismatch(own, theirs).in1 - own.begin();
      if (shared < own.size()) levels = std::max(levels, shared + 1);
    }
    return levels;
  }

  void Suspect(const Step& step, const std::string& text) {
    const Line line(step);
    const bool is_named = std::ranges::any_of(suspected_, [&](const Line& other) {
      return other.number == line.number && other.file == line.file &&
             (other.stack == 0 || line.stack == 0);
    });
    if (is_named || result_.suspects.size() == kMostSuspects || !suspected_.insert(line).second)
      return;
    Remark remark = tape_.RemarkOn(step, text, LevelsUpToFault(step));
    const auto is_at_its_line = [&](const Remark& other) {
      return other.line == remark.line && other.file == remark.file;
    };
    if (std::ranges::none_of(result_.suspects, is_at_its_line))
      result_.suspects.push_back(std::move(remark));
  }

  void BlameStores() {
    Conclude("unwritten",
             "no core stored them, so a length, an offset or a loop's bound is at fault");
    tape_.stores().Visit(AddressOf(0), AddressOf(CountOf(output_)),
                         [&](uint64_t, uint64_t, const Stored& stored) {
                           if (stored.first == 0) return;
                           const Step& step = tape_.steps()[stored.step];
                           Suspect(step, fmt::format("{} stores the others", step.call.name));
                         });
    for (const Step& step : tape_.steps()) {
      if (step.formula == Formula::kStore && result_.suspects.empty())
        Suspect(step, fmt::format("{} stores elsewhere", step.call.name));
    }
  }

  void BlameValues() {
    Ranking ranking;
    size_t by_rounding = 0;
    size_t through_scalar_code = 0;
    for (const auto& [slice, element] : examples_) {
      const Node& root = slice.root().node;
      const double lost = ranking.Add(slice, element.tolerance);
      if (IsSame(root.shadow, element.want) ||
          std::abs(root.shadow - element.want) <= element.tolerance) {
        ++by_rounding;
      } else if (4 * lost >= RelativeError(root.shadow, element.want, element.tolerance)) {
        ++through_scalar_code;
      }
    }
    if (2 * (by_rounding + through_scalar_code) > examples_.size()) {
      Conclude("rounding", by_rounding >= through_scalar_code
                               ? "the same steps in float64 give the right values, so rounding or "
                                 "overflow is at fault"
                               : "scalar code reads a value that rounding or overflow has spoilt "
                                 "by as much as they are wrong");
      result_.suspects = ranking.Remarks(tape_);
      if (!result_.suspects.empty()) return;
    }
    BlameFormula();
  }

  void BlameFormula() {
    const std::vector<Entry>& entries = examples_[0].slice.entries();
    const bool is_whole = std::ranges::none_of(entries, [](const Entry& entry) {
      const Step& step = *entry.step;
      return step.formula == Formula::kUnknown ||
             (step.formula == Formula::kScalarCode && !IsConstant(step)) ||
             (!entry.has_operands() && !IsLeaf(step) && !IsConstant(step));
    });
    Conclude("formula", fmt::format("the same steps in float64 are as wrong, so the formula or the "
                                    "indexing is at fault, and not rounding{}",
                                    is_whole ? "" : " (but for the steps that are not followed)"));
    SuspectSkippedLines();
    for (const Repair& repair : FindRepairs(tape_, buffers_, examples_, RowLengthOf(output_))) {
      Suspect(repair.step, repair.text);
      // The call that seems to be missing may be there, with its result lost.
      if (repair.adds_call) SuspectUnreadResults();
    }
    SuspectPartialResults();
    SuspectUnreadResults();
    if (!result_.suspects.empty()) return;
    for (const Entry& entry : entries) {
      if (entry.step->formula == Formula::kReduce) {
        Suspect(*entry.step,
                fmt::format("no one change puts them right; check which elements {} takes",
                            entry.step->call.name));
      }
    }
  }

  // Such a call has the wrong destination, or the next one has the wrong source.
  void SuspectUnreadResults() {
    std::vector<const Step*> calls;  // In the order in which they first ran.
    std::map<Line, bool> is_read;
    for (const Step& step : tape_.steps()) {
      if (step.formula >= Formula::kConstant || step.stack == 0) continue;
      if (!is_read.contains(Line(step))) calls.push_back(&step);
      // A library call's steps read each other, so only the last of them tells.
      is_read[Line(step)] = step.is_used;
    }
    for (size_t index = 0; index < calls.size(); ++index) {
      if (is_read[Line(*calls[index])]) continue;
      Step unread = *calls[index];
      const bool is_so_for_others = std::ranges::any_of(calls, [&](const Step* other) {
        return other != calls[index] && IsSameCall(other->call, unread.call) &&
               !is_read[Line(*other)];
      });
      if (is_so_for_others) unread.stack = 0;
      Suspect(unread, fmt::format("nothing reads the result of {}", unread.call.name));
      if (index + 1 == calls.size()) break;
      Step next = *calls[index + 1];
      if (is_so_for_others) next.stack = 0;
      Suspect(next, fmt::format("{} comes after line {}, and does not read its result",
                                next.call.name, unread.call.where.line));
    }
  }

  // A call that covers only some lanes leaves the next one to read older values in the others.
  void SuspectPartialResults() {
    const std::vector<Entry>& entries = examples_[0].slice.entries();
    std::map<std::pair<const Step*, int>, const Entry*> first_sources;
    for (const Entry& entry : entries) {
      for (int i = 0; i < 2 && entry.step->formula == Formula::kElementwise; ++i) {
        if (entry.step->is_in_library) break;
        if (entry.operands[i] == Slice::kNone) continue;
        const Entry& source = entries[entry.operands[i]];
        const Entry& first = *first_sources.try_emplace({entry.step, i}, &source).first->second;
        const Step& later = *(source.id > first.id ? source : first).step;
        if (first.step == source.step || &later == entry.step || !IsCall(later)) continue;
        Suspect(later, fmt::format("line {} reads some lanes from this {}, and older values in the "
                                   "others: check its count",
                                   entry.step->call.where.line, later.call.name));
      }
    }
  }

  // Sets the lines that made the wrong elements beside those that made the right ones.
  void SuspectSkippedLines() {
    struct Counts {
      const Step* step;
      size_t wrong = 0;
      size_t right = 0;
      NodeId first = 0;
    };
    std::map<Line, Counts> counts;
    const auto add = [&](const Slice& slice, size_t Counts::*count) {
      std::set<const Step*> steps;
      std::set<Line> lines;
      for (const Entry& entry : slice.entries()) {
        if (*entry.step->call.name == '\0' || !steps.insert(entry.step).second ||
            !lines.emplace(*entry.step).second) {
          continue;
        }
        Counts& of_line = counts.try_emplace(Line(*entry.step), Counts{entry.step}).first->second;
        ++(of_line.*count);
        of_line.first = entry.node.step;
      }
    };
    for (const Example& example : examples_) add(example.slice, &Counts::wrong);
    size_t right = 0;
    const int64_t count = CountOf(output_);
    const int64_t stride = count / kRightOnesLookedFor | 1;
    std::vector<int64_t> right_ones;
    for (int64_t index = 0; index < count; index += stride) {
      if (!IsWrong(output_, index) && NodeOf(index) != 0) right_ones.push_back(index);
    }
    for (; right < std::min(right_ones.size(), kMostExamples); ++right) {
      const size_t at = right * right_ones.size() / std::min(right_ones.size(), kMostExamples);
      add(Slice(tape_, NodeOf(right_ones[at])), &Counts::right);
    }
    // The last line that they miss is where their way parts from the others'.
    std::vector<Counts> lines;
    for (const auto& [line, of_line] : counts) lines.push_back(of_line);
    std::ranges::sort(lines, std::greater{}, &Counts::first);
    for (const Counts& line : lines) {
      const Call& call = line.step->call;
      if (line.wrong == 0 &&
          4 * line.right >= (examples_.size() == kMostExamples ? 1 : 3) * right) {
        Suspect(*line.step, fmt::format("the right elements go through this {}, and the wrong "
                                        "ones do not: check its count, mask and offsets",
                                        call.name));
      }
    }
    for (const Counts& line : lines) {
      const Call& call = line.step->call;
      if (line.wrong == examples_.size() && line.right == 0 && right >= 4) {
        Suspect(*line.step, fmt::format("only the wrong elements go through this {}", call.name));
      }
    }
  }

  void WriteHistory() {
    History& history = result_.history;
    const bool has_example = !examples_.empty() && result_.cause != "unwritten";
    history.index = has_example ? examples_[0].element.index : output_.samples[0].index;
    const Stored stored = tape_.StoredAt(AddressOf(history.index));
    if (stored.first == 0) return;
    history.core = buffers_.launch().NameOf(stored.core);
    history.iteration = stored.iteration;
    const Step& store = tape_.steps()[stored.step];
    history.stored_by = tape_.RemarkOn(store, store.call.name);
    if (!has_example) return;
    history.computed_by = ComputingLines(tape_, examples_[0].slice);
    history.inputs = InputElements(tape_, examples_[0].slice, buffers_);
  }

  const Tape& tape_;
  const Reporter& buffers_;
  uint64_t address_;
  const WrongOutput& output_;
  std::vector<Example> examples_;
  std::set<Line> suspected_;
  Explanation result_;
};

}  // namespace

Explanation Explain(const Tape& tape, const Reporter& buffers, uint64_t address,
                    const WrongOutput& output) {
  return Explainer(tape, buffers, address, output).Run();
}

}  // namespace ascsim::dataflow
