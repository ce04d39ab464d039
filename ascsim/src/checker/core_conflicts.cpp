#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "checker/launch_checks.h"
#include "chips/timing_parameters.h"

namespace ascsim {
namespace {

struct Run {
  const Stripe* stripe = nullptr;
  ByteRange bytes;
};

// Of the runs seen so far, the two of different blocks that end last. The race detector sees
// to the cores of one block.
class FurthestRuns {
 public:
  void Add(const Run& run) {
    if (best_.stripe != nullptr && best_.stripe->block == run.stripe->block) {
      if (run.bytes.end > best_.bytes.end) best_ = run;
    } else if (run.bytes.end > best_.bytes.end) {
      second_ = best_;
      best_ = run;
    } else if (run.bytes.end > second_.bytes.end) {
      second_ = run;
    }
  }
  const Run& OfAnyCore() const { return best_; }
  const Run& OfAnotherCore(uint32_t block) const {
    return best_.stripe != nullptr && best_.stripe->block == block ? second_ : best_;
  }

 private:
  Run best_, second_;
};

class ConflictSweep {
 public:
  explicit ConflictSweep(Reporter& reporter) : reporter_(reporter) {}

  void Add(const Run& run) {
    const Touch touch = run.stripe->touch;
    for (const Touch other : {Touch::kWrite, Touch::kScalarWrite, Touch::kAtomic, Touch::kRead}) {
      const bool may_share = touch == other && (touch == Touch::kAtomic || touch == Touch::kRead);
      if (touch == Touch::kUnchanged || may_share) continue;
      const Run& before = Furthest(other).OfAnotherCore(run.stripe->block);
      if (before.bytes.end > run.bytes.begin) {
        ReportOverlap(before, run);
      } else if (touch == Touch::kScalarWrite && other == touch &&
                 before.bytes.end > run.bytes.begin / kCacheLineBytes * kCacheLineBytes) {
        ReportSharedLine(before, run);
      }
    }
    Furthest(touch).Add(run);
  }

 private:
  FurthestRuns& Furthest(Touch touch) { return furthest_[static_cast<size_t>(touch)]; }

  std::string CoreOf(const Run& run) const { return reporter_.launch().NameOf(run.stripe->core); }

  std::string Side(const Run& run) const {
    const Stripe& stripe = *run.stripe;
    return fmt::format("{:5} by {}  {}  {}  {}", Writes(stripe.touch) ? "write" : "read",
                       CoreOf(run), Place(stripe.site.where()), stripe.site.name,
                       reporter_.GlobalBytes(run.bytes));
  }

  void ReportOverlap(const Run& before, const Run& run) {
    const ByteRange shared{run.bytes.begin, std::min(before.bytes.end, run.bytes.end)};
    const Run& writer = Writes(before.stripe->touch) ? before : run;
    const Run& other = &writer == &before ? run : before;
    const bool both_write = Writes(other.stripe->touch);
    const bool is_rounding = shared.size() < kCopyUnitBytes &&
                             other.stripe->touch != Touch::kScalarWrite &&
                             writer.stripe->touch == Touch::kWrite;
    const bool same_values =
        both_write && Furthest(Touch::kUnchanged).OfAnyCore().bytes.end >= shared.end;
    const bool rounded_read = !both_write && is_rounding && other.bytes.begin < shared.begin;
    const Severity severity = same_values || rounded_read ? Severity::kWarning : Severity::kError;
    const SourceLine where = writer.stripe->site.where();
    if (!reporter_.IsFirst(FindingId::kCoreConflict, severity, where)) return;

    std::vector notes = {Side(writer), Side(other)};
    if (same_values) notes.emplace_back("with this input both write the same values");
    const char* fix = "give each core a slice of its own, starting from GetBlockIdx()";
    if (is_rounding) {
      fix = "make each core's slice a multiple of 32 bytes, or copy its tail with DataCopyPad";
    } else if (!both_write) {
      fix = "put SyncAll() between the two, or give each core a slice of its own";
    }
    reporter_.Report(FindingId::kCoreConflict, severity, where,
                     fmt::format("{} writes {}, which {} {}, in no fixed order", CoreOf(writer),
                                 reporter_.GlobalBytes(shared), CoreOf(other),
                                 both_write ? "also writes" : "reads"),
                     fix, std::move(notes));
  }

  void ReportSharedLine(const Run& before, const Run& run) {
    const SourceLine where = run.stripe->site.where();
    if (!reporter_.IsFirst(FindingId::kCoreConflict, Severity::kError, where)) return;
    reporter_.Report(
        FindingId::kCoreConflict, Severity::kError, where,
        fmt::format("{} and {} make scalar stores to one 64-byte cache line; each writes the "
                    "whole line back, so one's values are lost",
                    CoreOf(before), CoreOf(run)),
        "start each core's slice on a multiple of 64 bytes, or write it with DataCopyPad",
        {Side(run), Side(before)});
  }

  Reporter& reporter_;
  std::array<FurthestRuns, kTouchCount> furthest_;
};

}  // namespace

void FindCoreConflicts(Reporter& reporter, std::vector<Footprint>& footprints) {
  if (reporter.launch().blocks < 2) return;
  const auto by_phase = [](const Stripe& a, const Stripe& b) { return a.phase < b.phase; };
  for (Footprint& footprint : footprints) {
    if (!footprint.was_written) continue;
    std::vector<Stripe>& stripes = footprint.stripes;
    std::stable_sort(stripes.begin(), stripes.end(), by_phase);
    for (auto begin = stripes.begin(); begin != stripes.end();) {
      const auto end = std::upper_bound(begin, stripes.end(), *begin, by_phase);
      ConflictSweep sweep(reporter);
      SweepRuns({&*begin, static_cast<size_t>(end - begin)},
                [&](const Stripe& stripe, ByteRange run) {
                  sweep.Add({&stripe, run});
                });
      begin = end;
    }
  }
}

}  // namespace ascsim
