#include "checker/footprint.h"

#include <algorithm>
#include <iterator>
#include <queue>
#include <tuple>

namespace ascsim {
namespace {

// The end of a store counts as unchanged only if this many bytes match the old ones. Fewer can
// match by accident.
constexpr uint64_t kShortestUnchanged = 4;
// Chance follows no pattern, so it is not recorded in a footprint that has grown this large.
constexpr size_t kMostStripesForUnchanged = 1 << 14;
// How many of a buffer's latest stripes a new one may join.
constexpr size_t kJoinWindow = 8;

Touch TouchOf(const Instruction& instruction, const Access& access) {
  if (!access.is_write) return Touch::kRead;
  if (instruction.copy.is_atomic) return Touch::kAtomic;
  return instruction.pipe == Pipe::kScalar ? Touch::kScalarWrite : Touch::kWrite;
}

// Widens `left` if `right` is the same rows' next columns, or repeats some of them.
bool JoinColumns(Stripe& left, const Stripe& right) {
  const auto shape = [](const Stripe& s) {
    return std::tie(s.site, s.touch, s.core, s.phase, s.stride, s.count);
  };
  if (shape(left) != shape(right) || right.first.begin < left.first.begin ||
      right.first.begin > left.first.end) {
    return false;
  }
  left.first.end = std::max(left.first.end, right.first.end);
  return true;
}

}  // namespace

void SweepRuns(std::span<const Stripe> stripes,
               const std::function<void(const Stripe&, ByteRange)>& visit) {
  using Next = std::tuple<uint64_t, Touch, const Stripe*, uint64_t>;  // The last: runs left.
  std::priority_queue<Next, std::vector<Next>, std::greater<>> queue;
  for (const Stripe& stripe : stripes) {
    queue.emplace(stripe.first.begin, stripe.touch, &stripe, stripe.count);
  }
  while (!queue.empty()) {
    const auto [begin, touch, stripe, left] = queue.top();
    queue.pop();
    visit(*stripe, {begin, begin + stripe->first.size()});
    if (left > 1) queue.emplace(begin + stripe->stride, touch, stripe, left - 1);
  }
}

void FootprintRecorder::Record(const Instruction& instruction) {
  if (phase_ != core_.phase) {
    Flush();
    phase_ = core_.phase;
  }
  for (const Access& access : instruction.accesses) {
    if (access.space != Space::kGlobal) continue;
    const int index = core_.reporter.GlobalIndex(access.address);
    if (index < 0) continue;
    const GlobalBuffer& buffer = core_.reporter.launch().buffers[index];
    const Site site = Site::Of(instruction);
    const Touch touch = TouchOf(instruction, access);
    (access.is_write ? footprints_[index].was_written : footprints_[index].was_read) = true;
    const std::byte* outgoing = OutgoingBytes(instruction, core_.unified);
    ForEachRun(access, [&](ByteRange run) {
      run.end = std::min(run.end, buffer.address + buffer.bytes);
      if (run.begin >= run.end) return;
      Add(site, touch, index, run);
      if (touch == Touch::kWrite && outgoing != nullptr && core_.index > 0) {
        AddUnchangedEnds(site, index, run, outgoing);
      }
    });
  }
}

// Neighbouring cores overlap at the ends of their copies, so only those are compared.
void FootprintRecorder::AddUnchangedEnds(const Site& site, int buffer, ByteRange run,
                                         const std::byte* outgoing) {
  if (footprints_[buffer].stripes.size() > kMostStripesForUnchanged) return;
  const std::span old(reinterpret_cast<const std::byte*>(run.begin), run.size());
  const uint64_t head = std::mismatch(old.begin(), old.end(), outgoing).first - old.begin();
  if (head >= std::min(kShortestUnchanged, run.size())) {
    Add(site, Touch::kUnchanged, buffer, {run.begin, run.begin + head});
  }
  if (head == run.size()) return;
  const std::reverse_iterator last_outgoing(outgoing + run.size());
  const uint64_t tail = std::mismatch(old.rbegin(), old.rend(), last_outgoing).first - old.rbegin();
  if (tail >= kShortestUnchanged) Add(site, Touch::kUnchanged, buffer, {run.end - tail, run.end});
}

void FootprintRecorder::Add(const Site& site, Touch touch, int buffer, ByteRange run) {
  for (Growing& growing : growing_) {
    if (growing.buffer != buffer || growing.stripe.touch != touch || growing.stripe.site != site) {
      continue;
    }
    if (run.begin <= growing.run.end && run.end >= growing.run.begin) {
      growing.run = {std::min(run.begin, growing.run.begin), std::max(run.end, growing.run.end)};
    } else {
      CloseRun(growing);
      growing.run = run;
    }
    return;
  }
  growing_.push_back({buffer, {site, touch, core_.block(), core_.index, phase_, {}, 0, 0}, run});
}

void FootprintRecorder::CloseRun(Growing& growing) {
  Stripe& stripe = growing.stripe;
  const ByteRange run = growing.run;
  if (stripe.count > 0 && run.size() == stripe.first.size()) {
    const bool precedes = run.begin < stripe.first.begin;
    const uint64_t distance =
        std::max(run.begin, stripe.first.begin) - std::min(run.begin, stripe.first.begin);
    if (stripe.count == 1) stripe.stride = distance;
    if (distance == stripe.stride * (precedes ? 1 : stripe.count)) {
      if (precedes) stripe.first = run;
      ++stripe.count;
      return;
    }
  }
  CloseStripe(growing);
  stripe.first = run;
  stripe.count = 1;
}

void FootprintRecorder::CloseStripe(Growing& growing) {
  if (growing.stripe.count == 0) return;
  std::vector<Stripe>& stripes = footprints_[growing.buffer].stripes;
  const std::span latest = std::span(stripes).last(std::min(stripes.size(), kJoinWindow));
  const auto join = [&](Stripe& stripe) { return JoinColumns(stripe, growing.stripe); };
  if (std::none_of(latest.begin(), latest.end(), join)) stripes.push_back(growing.stripe);
}

void FootprintRecorder::Flush() {
  for (Growing& growing : growing_) {
    CloseRun(growing);
    CloseStripe(growing);
  }
  growing_.clear();
}

}  // namespace ascsim
