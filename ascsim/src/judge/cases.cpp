#include "judge/cases.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace ascsim::judge {
namespace {

// These keep a run to seconds.
constexpr int64_t kLongestProbeWithValues = 1 << 17;
constexpr int64_t kLongestBisected = 1 << 21;
constexpr int64_t kLongestProbe = 1 << 26;
constexpr int64_t kHintedElements = 1 << 23;  // The total length of the hinted probes with values.
constexpr size_t kMostHintedLongProbes = 48;
constexpr size_t kMostFoundLengths = 32;

constexpr int64_t kUsualLengths[] = {1, 7, 32, 1000, 4097, 10240, 65537, (1 << 20) + 3, 1 << 22};

struct Behaviour {
  std::string path;
  uint64_t lines_reached = 0;
  bool fails = false;

  auto operator<=>(const Behaviour&) const = default;
};

std::set<int64_t> LengthsToProbe(ge::DataType type, int cores, std::span<const int64_t> hints) {
  std::set<int64_t> lengths(std::begin(kUsualLengths), std::end(kUsualLengths));
  for (int64_t length = 1; length <= 66; ++length) lengths.insert(length);
  for (int64_t power = 64; power < kLongestProbeWithValues; power *= 2) {
    lengths.insert({power - 1, power, power + 1, power * 3 / 2, power * 5 / 4 + 3});
  }
  for (int64_t power = kLongestProbeWithValues; power < kLongestProbe; power *= 2) {
    lengths.insert(power + 5);
  }
  lengths.insert(kLongestProbe);

  // A threshold may count elements or bytes, in all or for each core.
  const auto width = static_cast<int64_t>(BytesOf({type, {}}));
  int64_t elements = 0;
  size_t long_probes = 0;
  for (const auto& [times, over] :
       {std::pair<int64_t, int64_t>{1, 1}, {cores, 1}, {1, width}, {cores, width}}) {
    for (const int64_t hint : hints) {
      const int64_t middle = hint * times / over;
      for (const int64_t length : {middle - 1, middle, middle + 1}) {
        if (length < 1 || length > kLongestBisected || lengths.contains(length)) continue;
        const bool is_affordable = length <= kLongestProbeWithValues
                                       ? (elements += length) <= kHintedElements
                                       : ++long_probes <= kMostHintedLongProbes;
        if (is_affordable) lengths.insert(length);
      }
    }
  }
  return lengths;
}

class Prober {
 public:
  Prober(CaseRunner& runner, ge::DataType type) : runner_(runner), type_(type) {}

  std::set<int64_t> FindLengths(const std::set<int64_t>& probes) {
    std::set<int64_t> found;
    std::set<Behaviour> seen;
    int64_t previous = 0;
    for (const int64_t length : probes) {
      // Between two probes there may be several changes.
      while (previous < length && found.size() < kMostFoundLengths && !runner_.has_hung()) {
        const Behaviour now = At(length);
        const bool leaves_path = previous > 0 && At(previous).path != now.path;
        const bool is_new = !seen.contains(now);
        if (!is_new && !leaves_path) break;
        const int64_t start = FirstWhere(previous, length, [&](const Behaviour& behaviour) {
          return !seen.contains(behaviour) || (leaves_path && behaviour.path != At(previous).path);
        });
        if (seen.insert(At(start)).second) {
          found.insert(start);
          const bool is_threshold =
              probed_.contains(start - 1) && At(start - 1).path != At(start).path;
          if (is_threshold) found.insert(start - 1);
        }
        previous = start;
      }
      previous = length;
    }
    return found;
  }

 private:
  const Behaviour& At(int64_t length) {
    const auto [place, is_new] = probed_.try_emplace(length);
    if (!is_new) return place->second;
    const Case tried{{length}, type_};
    if (length <= kLongestProbeWithValues) {
      const Attempt attempt = runner_.TryContestRange(tried, false);
      const bool fails = attempt.ContestFailure() || attempt.CorrectnessFailure();
      return place->second = {attempt.reply.path, attempt.reply.lines_reached, fails};
    }
    const Attempt attempt = runner_.TryWithoutValues(tried);
    // Without values, a kernel that branches on them cannot be followed.
    const bool is_opaque = std::ranges::count(attempt.findings, "not-modelled", &Finding::id) > 0;
    const Behaviour& shorter = std::prev(place)->second;
    if (is_opaque) return place->second = shorter;
    return place->second = {attempt.reply.path, attempt.reply.lines_reached,
                            shorter.fails || attempt.HasError() || attempt.reply.launches != 1};
  }

  // A length in (low, high] that has the property while the one before has not. `high` has it.
  template <class Property>
  int64_t FirstWhere(int64_t low, int64_t high, Property has) {
    while (high - low > 1 && high <= kLongestBisected && !runner_.has_hung()) {
      const int64_t middle = low + (high - low) / 2;
      (has(At(middle)) ? high : low) = middle;
    }
    return high;
  }

  CaseRunner& runner_;
  ge::DataType type_;
  std::map<int64_t, Behaviour> probed_;
};

}  // namespace

void SortCases(std::vector<Case>& cases) {
  std::ranges::sort(cases, {}, [](const Case& c) {
    return std::make_tuple(c.type, CountOf(c.shape), c.cores, c.shape.size(), c.shape);
  });
  cases.erase(std::unique(cases.begin(), cases.end()), cases.end());
}

std::vector<Case> ProbeForCases(CaseRunner& runner, ge::DataType type, int chip_cores,
                                std::span<const int64_t> hints) {
  std::vector<Case> cases = {{{3, 37}, type}, {{5, 64, 33}, type}, {{2, 3, 1, 17, 129}, type}};
  for (const int64_t length : kUsualLengths) cases.push_back({{length}, type});
  for (const int64_t length :
       Prober(runner, type).FindLengths(LengthsToProbe(type, chip_cores, hints))) {
    cases.push_back({{length}, type});
  }
  // The smaller chips of a family have 8 vector cores fewer.
  for (const int cores : {1, 7, chip_cores - 8}) {
    if (cores > 0 && cores < chip_cores) cases.push_back({{100003}, type, cores});
  }
  SortCases(cases);
  return cases;
}

}  // namespace ascsim::judge
