// The cases that a hidden test set could hold, as far as a stated problem shows.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "judge/problem/relations.h"
#include "judge/problem/stated_problem.h"
#include "judge/problem/values.h"
#include "system/errors.h"

namespace ascsim::judge {
namespace {

constexpr int64_t kUsualLongestAxis = 10240;  // Statements promise about this much.
// These keep a run to seconds.
constexpr int64_t kLargestStart = 1 << 14;
constexpr int64_t kLargestCase = 1 << 19;
constexpr double kSlowestReference = 0.25;
constexpr size_t kMostAxes = 6;
constexpr size_t kMostOtherForms = 3;
constexpr uint64_t kMixtures = 12;
// So many listed cases that agree on a length or a rank are taken to state it.
constexpr size_t kCasesThatState = 3;

// Rows that end inside a block, and that outnumber the cores without dividing by them.
constexpr int64_t kAwkwardLengths[] = {1, 2, 3, 7, 17, 33, 49, 97, 100, 130, 257, 1001, 4099};

Shapes ShapesOf(const StatedCase& stated) {
  Shapes shapes;
  for (const StatedTensor* tensor : TensorsIn(stated.inputs)) shapes.push_back(tensor->shape);
  return shapes;
}

int64_t LargestTensor(const StatedCase& stated) {
  int64_t most = 0;
  for (const auto* side : {&stated.inputs, &stated.outputs}) {
    for (const StatedTensor* tensor : TensorsIn(*side)) {
      most = std::max(most, CountOf(tensor->shape));
    }
  }
  return most;
}

// Which operands are there, and which of them have the first's shape.
std::vector<int> FormOf(const StatedCase& stated) {
  std::vector<int> form;
  for (const StatedOperand& input : stated.inputs) {
    form.push_back(static_cast<int>(input.tensors.size()));
  }
  const Shapes shapes = ShapesOf(stated);
  for (const Shape& shape : shapes) form.push_back(shape == shapes[0] ? 1 : 0);
  return form;
}

// The listed cases, those first whose sizes tell most about how the shapes are related.
std::vector<int> ByClarity(const Statement& statement) {
  std::vector<int> order(statement.cases.size());
  for (size_t at = 0; at < order.size(); ++at) order[at] = static_cast<int>(at);
  std::ranges::stable_sort(order, {}, [&](int index) {
    const StatedCase& listed = statement.cases[index];
    const Shapes shapes = ShapesOf(listed);
    const Shape first = shapes.empty() ? Shape() : shapes[0];
    std::set<int64_t> lengths(first.begin(), first.end());
    lengths.insert(1);
    return std::tuple(CountOf(first) < 2, lengths.size() <= first.size(), first.size() < 2,
                      -std::ssize(shapes), LargestTensor(listed));
  });
  return order;
}

bool Matches(const std::vector<ge::DataType>& own, const std::vector<ge::DataType>& declared) {
  return std::ranges::equal(own, declared, [](ge::DataType mine, ge::DataType theirs) {
    return mine == theirs || mine == ge::DT_UNDEFINED;
  });
}

// For a type that the problem is known to have, so a refusal is worth a warning.
bool IsLegalType(StatedProblem& problem, const Case& tried) {
  try {
    problem.Derive(tried);
    return true;
  } catch (const IllegalCase& refusal) {
    problem.Warn(fmt::format("{} is not tried: {}", TypeName(tried.type), refusal.what()));
  } catch (const Unavailable& lack) {
    problem.Warn(fmt::format("{} is not tried: {}", TypeName(tried.type), lack.what()));
  }
  return false;
}

// Axes of one tensor that change together, in multiples of `unit`.
struct Dimension {
  size_t tensor = 0;
  std::vector<size_t> axes;
  int64_t unit = 1;
  int64_t longest = 0;
};

Case With(StatedProblem& problem, Case tried, const Dimension& dimension, int64_t length) {
  if (dimension.tensor > tried.more_shapes.size()) {
    const Shapes shapes = ShapesOf(problem.Derive(tried).stated);
    tried.more_shapes.assign(shapes.begin() + 1,
                             shapes.begin() + 1 + std::ptrdiff_t(dimension.tensor));
  }
  Shape& shape = dimension.tensor == 0 ? tried.shape : tried.more_shapes[dimension.tensor - 1];
  for (const size_t axis : dimension.axes) shape[axis] = length * dimension.unit;
  return tried;
}

class Explorer {
 public:
  Explorer(StatedProblem& problem, const Case& start)
      : problem_(problem), statement_(problem.statement()), start_(start) {
    // Halving keeps whatever must divide a length.
    while (CountOf(start_.shape) > kLargestStart) {
      Case smaller = start_;
      int64_t& longest = *std::ranges::max_element(smaller.shape);
      longest /= 2;
      if (!problem_.IsLegal(smaller)) break;
      start_ = smaller;
    }
    shapes_ = ShapesOf(problem_.Derive(start_).stated);
    FindDimensions();
  }

  Neighbours Find(int cores) {
    Neighbours found;
    for (const Dimension& dimension : dimensions_) {
      found.axes.push_back({[&problem = problem_, start = start_, dimension](int64_t length) {
                              return With(problem, start, dimension, length);
                            },
                            dimension.longest});
    }
    std::vector<Case> awkward;
    for (uint64_t seed = 0; seed < kMixtures && !dimensions_.empty(); ++seed) {
      if (const std::optional<Case> mixture = Mixture(seed)) awkward.push_back(*mixture);
    }
    awkward.push_back(start_);
    found.cases = awkward;
    AddRanks(found.cases);
    const Case largest =
        std::ranges::max(awkward, {}, [](const Case& tried) { return CountOf(tried.shape); });
    AddVariations(problem_, {start_, awkward[0]}, largest, cores, found.cases);
    return found;
  }

  static void AddVariations(StatedProblem& problem, const std::vector<Case>& bases,
                            const Case& large, int cores, std::vector<Case>& cases) {
    const StatedCase& listed = problem.statement().cases[large.origin];
    for (const Case& base : bases) {
      for (NamedValues others :
           OtherAttributes(problem.statement(), listed, problem.reference().parameters())) {
        std::erase_if(others, [&](const auto& other) {
          return problem.options().attributes.contains(other.first);
        });
        if (!others.empty()) cases.emplace_back(base).attributes.merge(others);
      }
      for (size_t at = 1; at < listed.inputs.size(); ++at) {
        if (!listed.inputs[at].is_optional || listed.inputs[at].tensors.empty()) continue;
        std::vector<ge::DataType> types = TypesOf(problem.Derive(base).stated);
        types[at] = ge::DT_UNDEFINED;
        Case& without = cases.emplace_back(base);
        without.more_types.assign(types.begin() + 1, types.end());
        without.more_shapes.clear();
      }
    }
    for (const int fewer : FewerCores(cores)) cases.emplace_back(large).cores = fewer;
  }

 private:
  // Whether the listed cases all have the same for this.
  template <class Feature>
  bool IsStated(const Feature& feature) const {
    const Shapes own = ShapesOf(statement_.cases[start_.origin]);
    return statement_.cases.size() >= kCasesThatState &&
           std::ranges::all_of(statement_.cases, [&](const StatedCase& listed) {
             return feature(ShapesOf(listed)) == feature(own);
           });
  }

  // A length of 1 in another tensor may be this axis, or may be broadcast along it.
  bool IsAmbiguous(size_t tensor, size_t axis) const {
    if (shapes_[tensor][axis] > 1) return false;
    return tensor > 0 || std::ranges::any_of(shapes_, [&](const Shape& other) {
             return other != shapes_[0] && std::ranges::count(other, 1) > 0;
           });
  }

  void FindDimensions() {
    std::set<std::pair<size_t, size_t>> moved;
    for (size_t tensor = 0; tensor < shapes_.size(); ++tensor) {
      for (size_t axis = shapes_[tensor].size(); axis-- > 0 && dimensions_.size() < kMostAxes;) {
        const size_t from_end = shapes_[tensor].size() - axis;
        const auto length_there = [&](const Shapes& shapes) {
          const bool has = tensor < shapes.size() && from_end <= shapes[tensor].size();
          return has ? shapes[tensor][shapes[tensor].size() - from_end] : 0;
        };
        if (moved.contains({tensor, axis}) || IsAmbiguous(tensor, axis) || IsStated(length_there)) {
          continue;
        }
        const std::optional<Dimension> dimension = FreeDimension(tensor, axis);
        if (!dimension) continue;
        const Shapes other = ShapesOf(problem_.Derive(Sample(*dimension)).stated);
        for (size_t each = 0; each < other.size(); ++each) {
          for (size_t at = 0; at < other[each].size(); ++at) {
            if (other[each][at] != shapes_[each][at]) moved.insert({each, at});
          }
        }
        dimensions_.push_back(*dimension);
        FindLongest(dimensions_.back());
      }
    }
  }

  Case Sample(const Dimension& dimension) {
    const int64_t length = shapes_[dimension.tensor][dimension.axes[0]];
    return With(problem_, start_, dimension, dimension.unit > 1 ? 3 : 2 * length + 1);
  }

  // Alone if it can be; else with its equals, as in a square matrix; else in whole multiples.
  std::optional<Dimension> FreeDimension(size_t tensor, size_t axis) {
    const Shape& shape = shapes_[tensor];
    std::vector<size_t> equals;
    for (size_t other = 0; other < shape.size(); ++other) {
      if (shape[other] == shape[axis]) equals.push_back(other);
    }
    for (const Dimension& dimension : {Dimension{tensor, {axis}}, Dimension{tensor, equals},
                                       Dimension{tensor, {axis}, shape[axis]}}) {
      if (problem_.IsLegal(Sample(dimension))) return dimension;
    }
    return std::nullopt;
  }

  void FindLongest(Dimension& dimension) {
    int64_t allowed = kUsualLongestAxis;
    for (const StatedCase& listed : statement_.cases) {
      const Shapes shapes = ShapesOf(listed);
      const size_t tensor = dimension.tensor;
      if (tensor >= shapes.size() || shapes[tensor].size() != shapes_[tensor].size()) continue;
      allowed = std::max(allowed, shapes[tensor][dimension.axes[0]]);
    }
    if (problem_.options().longest_axis > 0) allowed = problem_.options().longest_axis;
    allowed = std::max<int64_t>(1, allowed / dimension.unit);
    // An output, or the reference's time, may grow faster than the input does.
    int64_t& length = dimension.longest = 1;
    while (length < allowed) {
      const Case tried = With(problem_, start_, dimension, length);
      if (problem_.IsLegal(tried)) {
        const StatedProblem::Derived& derived = problem_.Derive(tried);
        if (2 * LargestTensor(derived.stated) > kLargestCase) break;
        if (derived.seconds > kSlowestReference) {
          problem_.Warn(fmt::format(
              "the reference is slow, so an axis is tried only up to {}; --shape tries any length",
              length * dimension.unit));
          break;
        }
      } else if (CountOf(tried.shape) > kLargestCase) {
        break;
      }
      length = std::min(2 * length, allowed);
    }
  }

  // Every axis at an awkward length at once. The product stays within what one alone may reach.
  std::optional<Case> Mixture(uint64_t seed) {
    std::vector<int64_t> lengths;
    double growth = 1;
    double allowed = 1;
    for (const Dimension& dimension : dimensions_) {
      const uint64_t pick = Scrambled(seed * kMostAxes + lengths.size());
      lengths.push_back(
          std::min(dimension.longest, kAwkwardLengths[pick % std::size(kAwkwardLengths)]));
      const auto was = static_cast<double>(shapes_[dimension.tensor][dimension.axes[0]]);
      const auto unit = static_cast<double>(dimension.unit);
      growth *= static_cast<double>(lengths.back()) * unit / was;
      allowed = std::max(allowed, static_cast<double>(dimension.longest) * unit / was);
    }
    allowed = std::max(allowed, static_cast<double>(kLargestStart) /
                                    static_cast<double>(std::max<int64_t>(1, CountOf(shapes_[0]))));
    while (growth > allowed && std::ranges::max(lengths) > 3) {
      int64_t& longest = *std::ranges::max_element(lengths);
      growth /= static_cast<double>(longest);
      longest = longest / 3 | 1;
      growth *= static_cast<double>(longest);
    }
    Case tried = start_;
    for (size_t at = 0; at < dimensions_.size(); ++at) {
      if (dimensions_[at].tensor > 0 && !problem_.IsLegal(tried)) return std::nullopt;
      tried = With(problem_, tried, dimensions_[at], lengths[at]);
    }
    return problem_.IsLegal(tried) ? std::optional(tried) : std::nullopt;
  }

  void AddRanks(std::vector<Case>& cases) const {
    const auto rank_of = [](const Shapes& shapes) { return shapes.empty() ? 0 : shapes[0].size(); };
    if (shapes_.empty() || IsStated(rank_of)) return;
    for (const Shape& leading : {Shape{3}, Shape{2, 5}}) {
      if (start_.shape.size() + leading.size() > Judge::kMostRank) continue;
      Shape& shape = cases.emplace_back(start_).shape;
      shape.insert(shape.begin(), leading.begin(), leading.end());
    }
    if (start_.shape.size() < 2) return;
    Shape& shape = cases.emplace_back(start_).shape;
    shape.erase(shape.begin());
  }

  StatedProblem& problem_;
  const Statement& statement_;
  Case start_;
  Shapes shapes_;
  std::vector<Dimension> dimensions_;
};

}  // namespace

std::vector<Case> StartsOf(StatedProblem& problem) {
  const Statement& statement = problem.statement();
  const std::vector<int> order = ByClarity(statement);
  std::vector<std::vector<ge::DataType>> combinations;
  const auto add = [&](const std::vector<ge::DataType>& types) {
    const auto is_it = [&](const auto& known) {
      return Matches(types, known) || Matches(known, types);
    };
    if (std::ranges::none_of(combinations, is_it)) combinations.push_back(types);
  };
  for (const int index : order) add(TypesOf(statement.cases[index]));
  std::ranges::for_each(statement.combinations, add);

  std::vector<Case> starts;
  const std::vector<ge::DataType> own = TypesOf(statement.cases[order[0]]);
  for (std::vector<ge::DataType> types : combinations) {
    const auto listed = std::ranges::find_if(
        order, [&](int index) { return TypesOf(statement.cases[index]) == types; });
    if (listed == order.end() && types.size() != own.size()) continue;
    Case start = problem.Listed(listed != order.end() ? *listed : order[0]);
    if (listed == order.end()) {
      bool follows = true;
      for (size_t at = 0; at < types.size(); ++at) {
        if (own[at] == ge::DT_UNDEFINED) types[at] = ge::DT_UNDEFINED;
        follows = follows && types[at] == (own[at] == own[0] ? types[0] : own[at]);
      }
      if (types[0] != ge::DT_UNDEFINED) start.type = types[0];
      if (!follows) start.more_types.assign(types.begin() + 1, types.end());
    }
    start.attributes = problem.options().attributes;
    if (starts.empty()) problem.Derive(start);  // Only an --attr could make it illegal.
    if (IsLegalType(problem, start)) starts.push_back(start);
  }
  std::set<std::vector<int>> forms;
  for (const Case& start : starts) forms.insert(FormOf(statement.cases[start.origin]));
  const size_t most = starts.size() + kMostOtherForms;
  for (const int index : order) {
    Case start = problem.Listed(index);
    start.attributes = problem.options().attributes;
    if (starts.size() < most && CountOf(start.shape) > 0 && problem.IsLegal(start) &&
        forms.insert(FormOf(statement.cases[index])).second) {
      starts.push_back(start);
    }
  }
  return starts;
}

std::vector<Case> GuessesOf(StatedProblem& problem, std::vector<Case>& starts) {
  std::vector<Case> guesses;
  if (!problem.statement().combinations.empty()) return guesses;
  const std::vector<ge::DataType>& named = problem.reference().named_types();
  for (const ge::DataType type : {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16, ge::DT_INT32,
                                  ge::DT_INT64, ge::DT_INT16, ge::DT_INT8, ge::DT_UINT8}) {
    if (std::ranges::count(starts, type, &Case::type) > 0) continue;
    Case guess = starts.at(0);
    guess.type = type;
    if (std::ranges::count(named, type) == 0 || !worker::TypeOf(starts[0].type).is_float) {
      guesses.push_back(guess);
    } else if (IsLegalType(problem, guess)) {
      starts.push_back(guess);
    }
  }
  return guesses;
}

Neighbours NeighboursOf(StatedProblem& problem, const Case& start, int cores) {
  if (!problem.is_elementwise()) return Explorer(problem, start).Find(cores);
  Neighbours found = AnyShape(start, cores);
  const int64_t longest = found.axes[0].longest = problem.options().longest_axis;
  for (Case& tried : found.cases) {
    for (int64_t& length : tried.shape) length = longest > 0 ? std::min(length, longest) : length;
  }
  found.cases.emplace_back(start).shape = {2, 1, 3, 1, 2, 2, 1, 5};
  Case row = start;
  row.shape = {1001};
  if (problem.IsLegal(row)) Explorer::AddVariations(problem, {row}, row, 0, found.cases);
  return found;
}

}  // namespace ascsim::judge
