#include "dataflow/stored_errors.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "numerics/arithmetic.h"

namespace ascsim::dataflow {
namespace {

constexpr uint64_t kFreeWork = 1 << 13;
constexpr uint64_t kNodesForEachOfWork = 256;

bool HasGap(const Slice& slice) {
  return std::ranges::any_of(slice.entries(), [](const Slice::Entry& entry) {
    return entry.step->formula == Formula::kUnknown && *entry.step->call.name == '\0';
  });
}

}  // namespace

bool StoredErrors::Add(const Tape& tape, Batch batch, bool may_have_gaps) {
  if (batch.count == 0 || !tape.Holds(batch.first)) return false;
  if (may_have_gaps && HasGap(Slice(tape, batch.first))) return false;
  if (!IsFloating(tape.StepOf(batch.first).type)) return true;
  double total = 0;
  for (NodeId id = batch.first; id < batch.first + batch.count; ++id) {
    if (std::isfinite(tape[id].shadow)) total += std::abs(tape[id].shadow);
  }
  // An element that is far smaller than its neighbours is not held to its own size.
  const double floor = total / batch.count / 64;
  NodeId worst = batch.first;
  double worst_error = 0;
  for (NodeId id = batch.first; id < batch.first + batch.count; ++id) {
    const double error = RelativeError(tape[id].value, tape[id].shadow, floor);
    sum_ += error;
    if (error > worst_error) worst = id, worst_error = error;
  }
  count_ += batch.count;
  const bool is_far_worse = worst_error > 2 * worst_;
  worst_ = std::max(worst_, worst_error);
  if (!is_far_worse && work_ > kFreeWork + tape.next() / kNodesForEachOfWork) return true;
  for (const NodeId id :
       {worst, batch.first + batch.count / 3, batch.first + batch.count / 3 * 2}) {
    const Slice slice(tape, id);
    work_ += slice.entries().size();
    lost_ = std::max(lost_, ranking_.Add(slice, floor));
  }
  return true;
}

void StoredErrors::Report(const Tape& tape, uint64_t skipped, Reporter& reporter) const {
  const std::vector<Remark> remarks = ranking_.Remarks(tape);
  const Launch& launch = reporter.launch();
  std::vector<std::string> notes;
  for (const Remark& remark : remarks)
    notes.push_back(
        fmt::format("{}  {}", Place(SourceLine{remark.file.c_str(), remark.line}), remark.text));
  if (lost_ > 0) {
    notes.push_back(fmt::format(
        "scalar code, where the shadow restarts, reads values that are off by up to {:.2g}",
        lost_));
  }
  if (skipped > 0) {
    notes.push_back(fmt::format("the launch is long, so this is of a sample: {:.0f}% of its values",
                                100.0 * tape.next() / static_cast<double>(tape.next() + skipped)));
  }
  if (tape.is_full()) notes.emplace_back("the shadow stopped after 2^30 values");
  reporter.Report(
      FindingId::kRoundingError, Severity::kWarning,
      remarks.empty() ? launch.where : SourceLine{remarks[0].file.c_str(), remarks[0].line},
      count_ == 0
          ? fmt::format("kernel {} stores no floating value that the shadow follows", launch.kernel)
          : fmt::format("what kernel {} stores is off its float64 shadow by a relative {:.2g} on "
                        "average, and {:.2g} at worst",
                        launch.kernel, sum_ / static_cast<double>(count_), worst_),
      "if the results are wrong by more than that, the formula or the indexing is at fault",
      std::move(notes));
}

}  // namespace ascsim::dataflow
