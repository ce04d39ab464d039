#include "judge/cases.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "judge/host_scan.h"

namespace ascsim::judge {
namespace {

// These keep a run to seconds.
constexpr int64_t kLongestProbeWithValues = 1 << 17;
constexpr int64_t kLongestBisected = 1 << 21;
constexpr int64_t kLongestProbe = 1 << 26;
constexpr size_t kMostHintedLongProbes = 48;
constexpr size_t kMostFoundLengths = 32;
constexpr size_t kMostExtremes = 256;
// For the hints, and as much for the extremes. The first two axes get this each, and more share it.
constexpr int64_t kElementsOfAxis = 1 << 23;

constexpr int64_t kUsualLengths[] = {1, 7, 32, 1000, 4097, 10240, 65537, (1 << 20) + 3, 1 << 22};

struct Behaviour {
  std::string path;
  uint64_t lines_reached = 0;
  bool fails_contest = false;
  bool is_wrong = false;

  auto operator<=>(const Behaviour&) const = default;
};

class Prober {
 public:
  Prober(CaseRunner& runner, const Axis& axis, int64_t elements)
      : runner_(runner), axis_(axis), budget_(elements) {}

  std::set<int64_t> FindLengths(std::span<const int64_t> hints) {
    int64_t previous = 0;
    for (const int64_t length : LengthsToProbe(hints)) {
      // Between two probes there may be several changes.
      while (previous < length && found_.size() < kMostFoundLengths && !runner_.has_hung()) {
        const Behaviour now = At(length);
        const bool leaves_path = previous > 0 && At(previous).path != now.path;
        const bool is_new = !seen_.contains(now);
        if (!is_new && !leaves_path) break;
        const int64_t start = FirstWhere(previous, length, [&](const Behaviour& behaviour) {
          return !seen_.contains(behaviour) || (leaves_path && behaviour.path != At(previous).path);
        });
        if (seen_.insert(At(start)).second) {
          found_.insert(start);
          const bool is_threshold =
              probed_.contains(start - 1) && At(start - 1).path != At(start).path;
          if (is_threshold) found_.insert(start - 1);
        }
        previous = start;
      }
      previous = length;
    }
    if (!runner_.has_hung()) TryExtremes();
    for (const int64_t length : kUsualLengths) found_.insert(std::min(length, longest()));
    return found_;
  }

 private:
  int64_t longest() const { return axis_.longest > 0 ? axis_.longest : kLongestProbe; }

  int64_t ElementsAt(int64_t length) const {
    try {
      const Case tried = axis_.at(length);
      int64_t elements = CountOf(tried.shape);
      for (const Shape& shape : tried.more_shapes) elements += CountOf(shape);
      return elements;
    } catch (const IllegalCase&) {
      return 0;
    }
  }

  std::set<int64_t> LengthsToProbe(std::span<const int64_t> hints) const {
    std::set<int64_t> lengths(std::begin(kUsualLengths), std::end(kUsualLengths));
    for (int64_t length = 1; length <= 66; ++length) lengths.insert(length);
    for (int64_t power = 64; power < kLongestProbeWithValues; power *= 2) {
      lengths.insert({power - 1, power, power + 1, power * 3 / 2, power * 5 / 4 + 3});
    }
    for (int64_t power = kLongestProbeWithValues; power < kLongestProbe; power *= 2) {
      lengths.insert(power + 5);
    }
    lengths.erase(lengths.upper_bound(longest()), lengths.end());
    lengths.insert(longest());

    // A threshold may count elements or bytes, in all or for each core.
    const auto width = static_cast<int64_t>(BytesOf({axis_.at(1).type, {}}));
    const int64_t cores = runner_.kernel().cores();
    int64_t elements = 0;
    size_t long_probes = 0;
    for (const auto& [times, over] :
         {std::pair<int64_t, int64_t>{1, 1}, {cores, 1}, {1, width}, {cores, width}}) {
      for (const int64_t hint : hints) {
        const int64_t middle = hint * times / over;
        for (const int64_t length : {middle - 1, middle, middle + 1}) {
          if (length < 1 || length > std::min(longest(), kLongestBisected) ||
              lengths.contains(length)) {
            continue;
          }
          const bool is_affordable = HasValues(length) ? (elements += ElementsAt(length)) <= budget_
                                                       : ++long_probes <= kMostHintedLongProbes;
          if (is_affordable) lengths.insert(length);
        }
      }
    }
    return lengths;
  }

  bool HasValues(int64_t length) const { return length <= kLongestProbeWithValues; }

  // None for a length that the problem does not allow.
  std::optional<Behaviour> WithValues(int64_t length) {
    try {
      const Attempt attempt = runner_.TryContestRange(axis_.at(length), false);
      return Behaviour{attempt.reply.path, attempt.reply.lines_reached,
                       attempt.ContestFailure().has_value(),
                       attempt.CorrectnessFailure().has_value()};
    } catch (const IllegalCase&) {
      return std::nullopt;
    }
  }

  std::optional<Behaviour> WithoutValues(int64_t length, const Behaviour& shorter) {
    if (!IsLegal(runner_.problem(), axis_.at(length))) return std::nullopt;
    const Attempt attempt = runner_.TryWithoutValues(axis_.at(length));
    // Without values, a kernel that branches on them cannot be followed.
    if (std::ranges::count(attempt.findings, "not-modelled", &Finding::id) > 0) return std::nullopt;
    const bool fails = attempt.HasError() || attempt.reply.launches != 1;
    return Behaviour{attempt.reply.path, attempt.reply.lines_reached,
                     shorter.fails_contest || fails, shorter.is_wrong || fails};
  }

  // Where nothing can be seen, it is taken to go on as before.
  const Behaviour& At(int64_t length) {
    const auto [place, is_new] = probed_.try_emplace(length);
    if (!is_new) return place->second;
    const Behaviour shorter = place == probed_.begin() ? Behaviour() : std::prev(place)->second;
    const auto seen = HasValues(length) ? WithValues(length) : WithoutValues(length, shorter);
    return place->second = seen.value_or(shorter);
  }

  // A length in (low, high] that has the property while the one before has not. `high` has it.
  template <class Property>
  int64_t FirstWhere(int64_t low, int64_t high, Property has) {
    while (high - low > 1 && high <= kLongestBisected && !runner_.has_hung()) {
      const int64_t middle = low + (high - low) / 2;
      if (HasValues(middle)) {
        bisected_ += ElementsAt(middle);
        if (bisected_ > 2 * budget_) break;
      }
      (has(At(middle)) ? high : low) = middle;
    }
    return high;
  }

  // What overflows or comes out empty does so first where an argument is at an extreme.
  void TryExtremes() {
    int64_t elements = 0;
    size_t count = 0;
    size_t kept = 0;
    for (const int64_t length : ExtremeLengths(runner_, axis_)) {
      if (HasValues(length) && probed_.contains(length)) continue;
      if (++count > kMostExtremes || kept == kMostFoundLengths || runner_.has_hung()) break;
      const bool is_affordable = (elements += ElementsAt(length)) <= budget_;
      const auto behaviour = is_affordable ? WithValues(length) : WithoutValues(length, {});
      if (!behaviour || !seen_.insert(*behaviour).second) continue;
      found_.insert(length);
      ++kept;
    }
  }

  CaseRunner& runner_;
  const Axis& axis_;
  int64_t budget_;
  int64_t bisected_ = 0;
  std::map<int64_t, Behaviour> probed_;
  std::set<Behaviour> seen_;
  std::set<int64_t> found_;
};

}  // namespace

void SortCases(std::vector<Case>& cases) {
  std::ranges::sort(cases, {}, [](const Case& c) {
    return std::make_tuple(c.type, CountOf(c.shape), c.cores, c.shape.size(), c);
  });
  cases.erase(std::unique(cases.begin(), cases.end()), cases.end());
}

std::vector<int> FewerCores(int cores) {
  // The smaller chips of a family have 8 vector cores fewer.
  std::vector<int> counts = {1, 7, cores - 8};
  std::erase_if(counts, [&](int count) { return count < 1 || count >= cores; });
  return counts;
}

Neighbours AnyShape(const Case& start, int cores) {
  const auto with = [start](Shape shape) {
    Case tried = start;
    tried.shape = std::move(shape);
    return tried;
  };
  Neighbours found{{{[with](int64_t length) { return with({length}); }}},
                   {with({3, 37}), with({5, 64, 33}), with({2, 3, 1, 17, 129})}};
  for (const int fewer : FewerCores(cores)) found.cases.emplace_back(with({100003})).cores = fewer;
  return found;
}

std::vector<Case> ProbeForCases(CaseRunner& runner, std::span<const Case> starts,
                                std::span<const int64_t> hints, const Progress& progress) {
  const Problem& problem = runner.problem();
  std::vector<Case> cases;
  std::vector<Axis> axes;
  for (const Case& start : starts) {
    Neighbours near = problem.neighbours(start, runner.kernel().cores());
    // How rows are shared out seldom depends on the type, so the others get the last axis alone.
    if (&start != starts.data() && !near.axes.empty()) near.axes.resize(1);
    axes.insert(axes.end(), near.axes.begin(), near.axes.end());
    cases.insert(cases.end(), near.cases.begin(), near.cases.end());
  }
  const int64_t budget = 2 * kElementsOfAxis / std::max<int64_t>(2, std::ssize(axes));
  for (size_t index = 0; index < axes.size(); ++index) {
    if (progress) progress(index + 1, axes.size() + 1);
    for (const int64_t length : Prober(runner, axes[index], budget).FindLengths(hints)) {
      cases.push_back(axes[index].at(length));
    }
  }
  std::erase_if(cases, [&](const Case& tried) { return !IsLegal(problem, tried); });
  return cases;
}

}  // namespace ascsim::judge
