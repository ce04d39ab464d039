#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "checker/launch_checks.h"

namespace ascsim {
namespace {

// Of the runs of one kind that cover one address, this many are compared with a new one.
constexpr size_t kMostOpenRuns = 512;

struct Run {
  const Stripe* stripe = nullptr;
  ByteRange bytes;
};

constexpr uint32_t SetOf(std::initializer_list<Touch> touches) {
  uint32_t set = 0;
  for (const Touch touch : touches) set |= 1U << static_cast<int>(touch);
  return set;
}

// The earlier kinds in the enum that each must be ordered against, and itself.
constexpr uint32_t Opponents(Touch touch) {
  using enum Touch;
  switch (touch) {
    case kUnchanged:
      return 0;
    case kWrite:
      return SetOf({kWrite});
    case kScalarWrite:
    case kAtomic:
      return SetOf({kWrite, kScalarWrite});
    case kRead:
    case kPoll:
    case kDroppedRead:
    case kCachedRead:
      return SetOf({kWrite, kScalarWrite, kAtomic});
    case kHeldStore:
      return SetOf({kRead});
    case kDirtyLine:
      return SetOf({kWrite, kAtomic, kDirtyLine});
  }
  return 0;
}

constexpr bool MayRace(Touch a, Touch b) {
  return (Opponents(a) & SetOf({b})) != 0 || (Opponents(b) & SetOf({a})) != 0;
}

constexpr bool IsOfCache(Touch touch) {
  return touch == Touch::kCachedRead || touch == Touch::kHeldStore || touch == Touch::kDirtyLine;
}

class ConflictSweep {
 public:
  ConflictSweep(Reporter& reporter, const FlagBoard& flags) : reporter_(reporter), flags_(flags) {}

  void Add(const Run& run) {
    const Touch touch = run.stripe->touch;
    if (touch == Touch::kUnchanged) {
      unchanged_end_ = std::max(unchanged_end_, run.bytes.end);
      return;
    }
    const auto has_ended = [&](const Run& before) { return before.bytes.end <= run.bytes.begin; };
    for (size_t other = 0; other < kTouchCount; ++other) {
      std::vector<Run>& open = open_[other];
      if (open.empty() || !MayRace(touch, static_cast<Touch>(other))) continue;
      std::erase_if(open, has_ended);
      for (const Run& before : open) Compare(before, run);
    }
    std::vector<Run>& alike = open_[static_cast<size_t>(touch)];
    if (alike.size() == 2 * kMostOpenRuns) {
      std::erase_if(alike, has_ended);
      std::ranges::stable_sort(alike, {}, [](const Run& each) { return each.bytes.end; });
      if (alike.size() > kMostOpenRuns) alike.erase(alike.begin(), alike.end() - kMostOpenRuns);
    }
    alike.push_back(run);
  }

  // What the cache adds is of interest only where the accesses themselves are in order.
  void Finish() {
    for (const auto& [cached, other] : of_cache_) {
      const bool is_told = std::ranges::any_of(racing_, [&](const std::pair<Site, Site>& pair) {
        return pair == std::pair(cached.stripe->site, other.stripe->site) ||
               pair == std::pair(other.stripe->site, cached.stripe->site);
      });
      if (!is_told) ReportOfCache(cached, other);
    }
  }

 private:
  bool Precedes(const Stripe& a, const Stripe& b) const {
    const uint32_t core = reporter_.launch().CoreInBlock(a.core);
    if (a.block == b.block) return (b.moment.cores_met >> core & 1U) != 0;
    return a.moment.last_phase < b.moment.first_phase ||
           a.moment.tick <= TickOf(b.moment.after, a.block, Index(core, a.moment.pipe));
  }

  void Compare(const Run& before, const Run& run) {
    const Stripe& a = *before.stripe;
    const Stripe& b = *run.stripe;
    // The race detector and the caches see to the cores of one block, but for this.
    const bool share_line = a.touch == Touch::kDirtyLine && b.touch == a.touch;
    if (a.core == b.core || (a.block == b.block && !share_line)) return;
    if (Precedes(a, b) || Precedes(b, a)) return;
    if (a.touch == Touch::kPoll ? b.may_be_flag : b.touch == Touch::kPoll && a.may_be_flag) return;
    const bool loses_write = a.touch == Touch::kDirtyLine || b.touch == Touch::kDirtyLine;
    if (!loses_write &&
        (a.may_be_flag || b.may_be_flag || IsOfCache(a.touch) || IsOfCache(b.touch)) &&
        flags_.IsFlag(Shared(before.bytes, run.bytes))) {
      return;
    }
    if (!IsOfCache(a.touch) && !IsOfCache(b.touch)) return ReportOverlap(before, run);
    const auto [cached, other] =
        IsOfCache(b.touch) ? std::pair(run, before) : std::pair(before, run);
    const bool is_known = std::ranges::any_of(of_cache_, [&](const std::pair<Run, Run>& pair) {
      return pair.first.stripe->site == cached.stripe->site &&
             pair.second.stripe->site == other.stripe->site;
    });
    if (!is_known) of_cache_.emplace_back(cached, other);
  }

  std::string CoreOf(const Run& run) const { return reporter_.launch().NameOf(run.stripe->core); }

  std::string Side(const Run& run) const {
    const Stripe& stripe = *run.stripe;
    const bool stores = stripe.touch == Touch::kHeldStore || stripe.touch == Touch::kDirtyLine;
    return fmt::format("{:5} by {}  {}  {}  {}",
                       stores                 ? "store"
                       : Writes(stripe.touch) ? "write"
                                              : "read",
                       CoreOf(run), Place(stripe.site.where()), stripe.site.name,
                       reporter_.GlobalBytes(run.bytes));
  }

  void ReportOverlap(const Run& before, const Run& run) {
    const ByteRange shared = Shared(before.bytes, run.bytes);
    const Run& writer = Writes(before.stripe->touch) ? before : run;
    const Run& other = &writer == &before ? run : before;
    const bool both_write = Writes(other.stripe->touch);
    const bool is_rounding = shared.size() < kCopyUnitBytes &&
                             other.stripe->touch != Touch::kScalarWrite &&
                             writer.stripe->touch == Touch::kWrite;
    const bool same_values = both_write && unchanged_end_ >= shared.end;
    const bool rounded_read = !both_write && is_rounding && other.bytes.begin < shared.begin;
    const bool is_dropped = other.stripe->touch == Touch::kDroppedRead;
    const Severity severity =
        same_values || rounded_read || is_dropped ? Severity::kWarning : Severity::kError;
    const SourceLine where = writer.stripe->site.where();
    if (!reporter_.IsFirst(FindingId::kCoreConflict, severity, where)) return;
    if (severity == Severity::kError) racing_.emplace_back(writer.stripe->site, other.stripe->site);

    std::vector notes = {Side(writer), Side(other)};
    if (same_values) notes.emplace_back("with this input both write the same values");
    if (is_dropped) notes.emplace_back("the reader drops those values");
    std::string fix = "give each core a slice of its own, starting from GetBlockIdx()";
    if (!both_write && !is_dropped && other.stripe->moment.after) {
      fix = fmt::format(
          "have the flag or signal between them follow pipe {0}, as PipeBarrier<PIPE_ALL>() and "
          "DataSyncBarrier before it do; or put SyncAll() between the two",
          PipeName(writer.stripe->moment.pipe));
    } else if (is_rounding) {
      fix = "make each core's slice a multiple of 32 bytes, or copy its tail with DataCopyPad";
    } else if (!both_write) {
      fix = "put SyncAll() between the two, or give each core a slice of its own";
    }
    // With a flag that the reader has taken from the writer, the two were meant to be in order.
    const bool flag_is_early =
        !both_write && !is_dropped && flags_.taken.ranges() > 1 &&
        TickOf(other.stripe->moment.after, writer.stripe->block,
               Index(reporter_.launch().CoreInBlock(writer.stripe->core), kScalarReads)) != 0;
    reporter_.Report(
        flag_is_early ? FindingId::kRace : FindingId::kCoreConflict, severity, where,
        fmt::format("{} writes {}, which {} {}{}", CoreOf(writer), reporter_.GlobalBytes(shared),
                    CoreOf(other), both_write ? "also writes" : "reads",
                    flag_is_early ? " after a flag that can arrive before the data"
                                  : ", in no fixed order"),
        std::move(fix), std::move(notes));
  }

  void ReportOfCache(const Run& cached, const Run& other) {
    const Site& site = cached.stripe->site;
    const Site& others = other.stripe->site;
    const std::string bytes = reporter_.GlobalBytes(Shared(cached.bytes, other.bytes));
    const auto report = [&](FindingId id, const Site& at, std::string message, std::string fix) {
      if (!reporter_.IsFirst(id, Severity::kError, at.where())) return;
      reporter_.Report(id, Severity::kError, at.where(), std::move(message), std::move(fix),
                       {Side(cached), Side(other)});
    };
    constexpr const char* kKeepApart =
        "start each core's slice on a multiple of 64 bytes, or write it with DataCopyPad";
    if (cached.stripe->touch == Touch::kCachedRead) {
      report(
          FindingId::kCacheCoherence, site,
          fmt::format("{} reads {} from a line that {} cached before {} wrote them", site.name,
                      bytes, CoreOf(cached), CoreOf(other)),
          fmt::format("call DataCacheCleanAndInvalid on that address before line {}", site.line));
    } else if (cached.stripe->touch == Touch::kHeldStore) {
      report(FindingId::kCacheCoherence, others,
             fmt::format("{} reads {}, whose new values are still in the data cache of {}",
                         others.name, bytes, CoreOf(cached)),
             fmt::format("after line {} and before the cores meet, call DataCacheCleanAndInvalid "
                         "on each 64-byte line that it stores to",
                         site.line));
    } else if (other.stripe->touch == Touch::kDirtyLine) {
      report(FindingId::kCoreConflict, site,
             fmt::format("{} and {} make scalar stores to one 64-byte cache line; each writes the "
                         "whole line back, so one's values are lost",
                         CoreOf(other), CoreOf(cached)),
             kKeepApart);
    } else {
      report(FindingId::kCacheCoherence, site,
             fmt::format("{} makes a 64-byte line dirty in the data cache of {}, and writing it "
                         "back can undo what {} wrote to {}",
                         site.name, CoreOf(cached), CoreOf(other), bytes),
             kKeepApart);
    }
  }

  Reporter& reporter_;
  const FlagBoard& flags_;
  std::array<std::vector<Run>, kTouchCount> open_;
  uint64_t unchanged_end_ = 0;
  std::vector<std::pair<Site, Site>> racing_;
  std::vector<std::pair<Run, Run>> of_cache_;
};

}  // namespace

// A barrier of the whole launch orders all before it against all after it, so each phase is swept
// by itself.
void FindCoreConflicts(Reporter& reporter, std::vector<Footprint>& footprints,
                       const FlagBoard& flags) {
  if (reporter.launch().cores() < 2) return;
  for (Footprint& footprint : footprints) {
    if (!footprint.was_written) continue;
    std::vector<Stripe>& stripes = footprint.stripes;
    std::ranges::stable_sort(stripes, {}, [](const Stripe& s) { return s.moment.first_phase; });
    // Those that have ended move to the front, which leaves the rest beside the next phase's.
    auto begin = stripes.begin();
    for (auto end = begin; end != stripes.end();) {
      const uint32_t phase = end->moment.first_phase;
      begin =
          std::partition(begin, end, [&](const Stripe& s) { return s.moment.last_phase < phase; });
      end = std::find_if(end, stripes.end(),
                         [&](const Stripe& s) { return s.moment.first_phase != phase; });
      ConflictSweep sweep(reporter, flags);
      SweepRuns({begin, end}, [&](const Stripe& stripe, ByteRange run) {
        sweep.Add({&stripe, run});
      });
      sweep.Finish();
    }
  }
}

}  // namespace ascsim
