#include "dataflow/patterns.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <set>

#include "dataflow/slice.h"
#include "numerics/arithmetic.h"

namespace ascsim::dataflow {
namespace {

constexpr int64_t kFewestForPattern = 4;
constexpr int64_t kMostSampled = 2048;
constexpr size_t kLongestElementwiseSlice = 512;

int64_t WrongCount(const WrongOutput& output) {
  int64_t count = 0;
  for (const auto& [begin, end] : output.runs) count += end - begin;
  return count;
}

// "3 to 7" or "1, 5"; none if they have no short name.
std::optional<std::string> ListText(const std::set<int64_t>& members) {
  const int64_t first = *members.begin();
  const int64_t last = *members.rbegin();
  if (members.size() > 2 && last - first + 1 == std::ssize(members))
    return fmt::format("{} to {}", first, last);
  if (members.size() <= 4) return fmt::format("{}", fmt::join(members, ", "));
  return std::nullopt;
}

// Sorts the elements into groups. If some groups have no wrong element, and the others are mostly
// wrong or few, this gives those others.
std::optional<std::set<int64_t>> WrongGroups(const WrongOutput& output,
                                             const std::function<int64_t(int64_t)>& group_of) {
  std::map<int64_t, int64_t> sizes;
  std::set<int64_t> wrong;
  for (int64_t index = 0; index < CountOf(output); ++index) ++sizes[group_of(index)];
  for (const auto& [begin, end] : output.runs) {
    for (int64_t index = begin; index < end; ++index) wrong.insert(group_of(index));
  }
  int64_t in_wrong_groups = 0;
  for (const int64_t group : wrong) in_wrong_groups += sizes[group];
  const int64_t count = WrongCount(output);
  // By chance, so many would seldom all fall in these groups.
  const double chance = std::pow(static_cast<double>(in_wrong_groups) / CountOf(output), count);
  if (count < kFewestForPattern * std::ssize(wrong) && count < in_wrong_groups) return std::nullopt;
  return chance < 1e-3 ? std::optional(wrong) : std::nullopt;
}

// The one input element that a value came from, if there is just one of that load.
std::map<const Step*, double> InputsOf(const Tape& tape, NodeId id) {
  std::map<const Step*, double> inputs;
  const Slice slice(tape, id);
  if (slice.entries().size() > kLongestElementwiseSlice) return inputs;
  for (const Slice::Entry& entry : slice.entries()) {
    if (entry.step->formula != Formula::kLoad) continue;
    const auto [known, is_new] = inputs.try_emplace(entry.step, entry.node.value);
    if (!is_new && !IsSame(known->second, entry.node.value)) return {};
  }
  return inputs;
}

void AddValueRanges(const Tape& tape, uint64_t address, const WrongOutput& output,
                    std::vector<std::string>& patterns) {
  struct Seen {
    std::vector<double> wrong, right;
  };
  std::map<std::pair<int, const Step*>, Seen> by_load;
  const auto look = [&](int64_t index) {
    const uint64_t at = address + index * SizeOf(output.type);
    const Stored stored = tape.StoredAt(at);
    if (!tape.Holds(stored.first)) return true;
    const std::map<const Step*, double> inputs = InputsOf(tape, stored.NodeAt(at));
    for (const auto& [step, value] : inputs) {
      Seen& seen = by_load[{step->call.where.line, step}];
      (IsWrong(output, index) ? seen.wrong : seen.right).push_back(value);
    }
    return !inputs.empty();
  };
  for (const WrongElement& sample : output.samples) {
    if (!look(sample.index)) return;
  }
  const int64_t stride = CountOf(output) / kMostSampled | 1;
  for (int64_t index = 0; index < CountOf(output); index += stride) {
    if (!look(index)) return;
  }
  for (auto& [load, seen] : by_load) {
    if (std::ssize(seen.wrong) < 2 * kFewestForPattern ||
        std::ssize(seen.right) < kFewestForPattern)
      continue;
    if (std::ranges::none_of(seen.wrong, [](double x) { return std::isfinite(x); })) {
      patterns.push_back(fmt::format("their input at line {} is infinite or NaN", load.first));
      continue;
    }
    std::erase_if(seen.wrong, [](double x) { return std::isnan(x); });
    for (const bool by_size : {false, true}) {
      const auto measure = [&](double x) { return by_size ? std::abs(x) : x; };
      const auto [low, high] = std::ranges::minmax(seen.wrong, {}, measure);
      const auto inside = std::ranges::count_if(seen.right, [&](double x) {
        return measure(x) >= measure(low) && measure(x) <= measure(high);
      });
      if (4 * inside > std::ssize(seen.right)) continue;
      patterns.push_back(fmt::format(
          "in a sample, their input at line {} is from {} to {}{}, as {}% of the right ones' is",
          load.first, NumberText(measure(low)), NumberText(measure(high)),
          by_size ? " in size" : "", 100 * inside / std::ssize(seen.right)));
      break;
    }
  }
}

}  // namespace

int64_t CountOf(const WrongOutput& output) {
  return std::accumulate(output.shape.begin(), output.shape.end(), int64_t{1}, std::multiplies{});
}

int64_t RowLengthOf(const WrongOutput& output) {
  return output.shape.empty() ? 1 : std::max<int64_t>(output.shape.back(), 1);
}

bool IsWrong(const WrongOutput& output, int64_t index) {
  const auto after =
      std::ranges::upper_bound(output.runs, index, {}, &std::pair<int64_t, int64_t>::first);
  return after != output.runs.begin() && index < after[-1].second;
}

std::vector<std::string> FindPatterns(const Tape& tape, const Launch& launch, uint64_t address,
                                      const WrongOutput& output) {
  const int64_t count = CountOf(output);
  const int64_t wrong = WrongCount(output);
  if (wrong == count) return {"every element is wrong"};
  std::vector<std::string> patterns;
  const auto add = [&](const std::function<int64_t(int64_t)>& group_of,
                       const std::function<std::string(const std::string&)>& sentence) {
    const std::optional<std::set<int64_t>> groups = WrongGroups(output, group_of);
    const std::optional<std::string> text = groups ? ListText(*groups) : std::nullopt;
    if (text) patterns.push_back(sentence(*text));
    return text.has_value();
  };

  const int64_t first = output.runs.front().first;
  const int64_t end = output.runs.back().second;
  const int64_t row = RowLengthOf(output);
  if (10 * wrong >= 9 * (end - first) && 10 * (end - first) < 9 * count) {
    patterns.push_back(end == count ? fmt::format("they are the tail: the last {}", end - first)
                       : wrong == 1 ? fmt::format("it is element {} alone", first)
                                    : fmt::format("they are elements {} to {}", first, end - 1));
  } else if (wrong == end - first && end == count) {
    patterns.push_back(fmt::format("they are all those from element {} on", first));
  } else {
    bool is_found =
        row < count &&
        (add([&](int64_t i) { return i % row; },
             [&](auto text) { return fmt::format("they are in columns {} of {}", text, row); }) ||
         add([&](int64_t i) { return i / row; },
             [&](auto text) { return fmt::format("they are in rows {}", text); }));
    for (int64_t period = 2; !is_found && 2 * period <= count; period *= 2) {
      is_found = add([&](int64_t i) { return i % period; },
                     [&](auto text) {
                       return fmt::format("in every {} elements, they are at {}", period, text);
                     });
    }
  }

  const auto stored = [&](int64_t i) { return tape.StoredAt(address + i * SizeOf(output.type)); };
  if (std::ranges::all_of(output.samples,
                          [&](const WrongElement& e) { return stored(e.index).first != 0; })) {
    const auto or_none = [&](int64_t i, int64_t group) {
      return stored(i).first != 0 ? group : -1;
    };
    add([&](int64_t i) { return or_none(i, launch.IndexInKind(stored(i).core)); },
        [](auto text) { return fmt::format("only core {} stored them", text); });
    add([&](int64_t i) { return or_none(i, stored(i).iteration); },
        [](auto text) {
          return fmt::format("they were stored in iteration {} of their line", text);
        });
    add([&](int64_t i) { return or_none(i, tape.steps()[stored(i).step].call.where.line); },
        [](auto text) { return fmt::format("only line {} stored them", text); });
    AddValueRanges(tape, address, output, patterns);
  }
  return patterns;
}

}  // namespace ascsim::dataflow
