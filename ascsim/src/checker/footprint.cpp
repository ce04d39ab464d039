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
constexpr size_t kStripesToJoin = 8;
constexpr size_t kMostPending = 16;
constexpr size_t kMostExports = 64;

Touch TouchOf(const Instruction& instruction, const Access& access) {
  const bool polls = instruction.polling != Polling::kNone || instruction.copy.is_atomic;
  if (!access.is_write) return polls ? Touch::kPoll : Touch::kRead;
  if (instruction.copy.is_atomic) return Touch::kAtomic;
  return IsCached(instruction) ? Touch::kScalarWrite : Touch::kWrite;
}

// Widens `left` if `right` is the same rows' next columns, or repeats some of them.
bool JoinColumns(Stripe& left, const Stripe& right) {
  const auto shape = [](const Stripe& s) {
    return std::tie(s.site, s.touch, s.may_be_flag, s.core, s.moment, s.stride, s.count);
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

void FootprintRecorder::Record(const Instruction& instruction, const Access& access,
                               const Moment& moment) {
  const Site site = Site::Of(instruction);
  const Touch touch = TouchOf(instruction, access);
  Delay(site, touch, access, moment);
  if (touch != Touch::kWrite || core_.index == 0) return;
  if (const std::byte* outgoing = OutgoingBytes(instruction, core_.unified)) {
    RecordUnchangedEnds(site, access, outgoing, moment);
  }
}

void FootprintRecorder::Record(const Site& site, Touch touch, ByteRange bytes,
                               const Moment& moment) {
  Delay(site, touch, {.space = Space::kGlobal, .address = bytes.begin, .run_bytes = bytes.size()},
        moment);
}

// Neighbouring cores overlap at the ends of their copies, so only those are compared.
void FootprintRecorder::RecordUnchangedEnds(const Site& site, const Access& access,
                                            const std::byte* outgoing, const Moment& moment) {
  const int index = core_.reporter.GlobalIndex(access.address);
  if (index < 0 || footprints_[index].stripes.size() > kMostStripesForUnchanged) return;
  const GlobalBuffer& buffer = core_.reporter.launch().buffers[index];
  const ByteRange run{access.address,
                      std::min(access.address + access.run_bytes, buffer.address + buffer.bytes)};
  const std::span old(reinterpret_cast<const std::byte*>(run.begin), run.size());
  const uint64_t head = std::mismatch(old.begin(), old.end(), outgoing).first - old.begin();
  if (head >= std::min(kShortestUnchanged, run.size())) {
    Record(site, Touch::kUnchanged, {run.begin, run.begin + head}, moment);
  }
  if (head == run.size()) return;
  const std::reverse_iterator last_outgoing(outgoing + run.size());
  const uint64_t tail = std::mismatch(old.rbegin(), old.rend(), last_outgoing).first - old.rbegin();
  if (tail >= kShortestUnchanged)
    Record(site, Touch::kUnchanged, {run.end - tail, run.end}, moment);
}

void FootprintRecorder::NoteExport(const Clock& clock) {
  for (size_t pipe = 0; pipe < kClocksInCore; ++pipe) {
    std::vector<uint32_t>& ticks = exported_[pipe];
    const uint32_t tick = clock.ticks[Index(core_.core_in_block(), static_cast<Pipe>(pipe))];
    const auto at = std::ranges::lower_bound(ticks, tick);
    if (at == ticks.end() || *at != tick) ticks.insert(at, tick);
    if (ticks.size() > kMostExports) ticks.erase(ticks.begin());
  }
}

void FootprintRecorder::Delay(const Site& site, Touch touch, const Access& access,
                              const Moment& moment) {
  const int index = core_.reporter.GlobalIndex(access.address);
  if (index < 0) return;
  if (Writes(touch)) footprints_[index].was_written = true;
  if (touch == Touch::kRead || touch == Touch::kPoll) footprints_[index].was_read = true;
  pending_.push_back({site, touch, index, access, moment});
  if (pending_.size() > kMostPending) AddOldest();
}

void FootprintRecorder::AddOldest() {
  Pending& oldest = pending_.front();
  const std::vector<uint32_t>& exported = exported_[Index(oldest.moment.pipe)];
  const auto covering = std::ranges::lower_bound(exported, oldest.moment.tick);
  oldest.moment.tick = (covering == exported.begin() ? 0 : *std::prev(covering)) + 1;
  const Stripe kind{oldest.site,
                    oldest.touch,
                    Writes(oldest.touch) && TotalBytes(oldest.access) <= kLongestFlag,
                    core_.block(),
                    core_.index,
                    std::move(oldest.moment),
                    {}};
  const GlobalBuffer& buffer = core_.reporter.launch().buffers[oldest.buffer];
  ForEachRun(oldest.access, [&](ByteRange run) {
    run.end = std::min(run.end, buffer.address + buffer.bytes);
    if (run.begin < run.end) Add(kind, oldest.buffer, run);
  });
  pending_.pop_front();
}

void FootprintRecorder::Add(const Stripe& kind, int buffer, ByteRange run) {
  for (Growing& growing : growing_) {
    const Stripe& stripe = growing.stripe;
    if (growing.buffer != buffer || stripe.touch != kind.touch || stripe.site != kind.site ||
        stripe.may_be_flag != kind.may_be_flag) {
      continue;
    }
    if (stripe.moment != kind.moment) {
      CloseRun(growing);
      CloseStripe(growing);
      growing = {buffer, kind, run};
    } else if (run.begin <= growing.run.end && run.end >= growing.run.begin) {
      growing.run = {std::min(run.begin, growing.run.begin), std::max(run.end, growing.run.end)};
    } else {
      CloseRun(growing);
      growing.run = run;
    }
    return;
  }
  growing_.push_back({buffer, kind, run});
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
  const std::span latest = std::span(stripes).last(std::min(stripes.size(), kStripesToJoin));
  const auto join = [&](Stripe& stripe) { return JoinColumns(stripe, growing.stripe); };
  if (std::none_of(latest.begin(), latest.end(), join)) stripes.push_back(growing.stripe);
}

void FootprintRecorder::Flush() {
  while (!pending_.empty()) AddOldest();
  for (Growing& growing : growing_) {
    CloseRun(growing);
    CloseStripe(growing);
  }
  growing_.clear();
}

}  // namespace ascsim
