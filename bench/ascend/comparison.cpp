#include "comparison.h"

#include <fmt/format.h>

#include "core/names.h"
#include "table.h"

namespace ogive::bench {
namespace {

struct Column {
  uint64_t count;
  CacheState cache = CacheState::kReplay;
  bool is_vector_time = false;

  std::string Heading() const {
    if (is_vector_time) return LengthText(count) + " vector";
    return LengthText(count) +
           (cache == CacheState::kReplay ? "" : fmt::format(" {}", Name(cache)));
  }
};

class Comparison {
 public:
  Comparison(Model& model, Floor& floor, bool quick)
      : model_(model), floor_(floor), stride_(quick ? 65521 : 251) {
    if (!quick) columns_.insert(columns_.end() - 2, {64 * kMi});
  }

  void Print(Op op) {
    const std::vector<const char*> names = ExamplesFor(op);
    if (names.empty()) return;
    std::vector<Row> rows = {{"Kernel", "Type"}};
    for (const Column& column : columns_) rows.front().push_back(column.Heading());
    rows.front().insert(rows.front().end(), {"Worst error", "[-10, 10]", "Whole line"});
    for (const DType dtype : {DType::kFloat32, DType::kFloat16}) {
      for (const Accuracy accuracy : {Accuracy::kFast, Accuracy::kStandard}) {
        rows.push_back(RowOf(model_.Ours({op, dtype, accuracy}), op));
        rows.back().front() = fmt::format("Ogive {}", Name(accuracy));
      }
      for (const char* name : names) rows.push_back(RowOf(model_.Baseline(name, dtype), op));
      rows.push_back(RowOfFloor({op, dtype}));
    }
    fmt::print("### {} on {}\n\n", Describe(op).name, model_.module().chip);
    PrintTable(rows);
  }

 private:
  // The tanh form is also listed under the exact GELU, for which it is often used.
  std::vector<const char*> ExamplesFor(Op op) const {
    const ascend::Function function = Operation{op, DType::kFloat32}.Id().function;
    std::vector<const char*> names;
    for (const Example& example : model_.module().examples) {
      const bool stands_in = op == Op::kGelu && example.function == ascend::Function::kGeluTanh;
      if (example.function == function || stands_in) names.push_back(example.name);
    }
    return names;
  }

  Row RowOf(const Kernel& kernel, Op op) {
    Row row = {kernel.name, std::string(Name(kernel.dtype))};
    for (const Column& column : columns_) {
      if (!kernel.Takes(column.count)) {
        row.emplace_back();
        continue;
      }
      const ModelledTime time = model_.Time(kernel, column.count, column.cache);
      row.push_back(fmt::format("{:.2f}", column.is_vector_time ? time.vec_us : time.task_us));
    }
    const lab::ErrorSummary errors = model_.WholeLineErrors(kernel, op, stride_);
    row.push_back(fmt::format("{:.1e}", errors.scaled.value));
    row.emplace_back(model_.PassesContest(kernel, op) ? "passes" : "fails");
    row.push_back(errors.first_outside ? fmt::format("fails at {:.3g}", errors.first_outside->x)
                                       : "holds");
    return row;
  }

  Row RowOfFloor(const Operation& operation) {
    Row row = {"floor", std::string(Name(operation.dtype))};
    for (const auto& [count, cache, is_vector_time] : columns_) {
      row.push_back(is_vector_time ? ""
                                   : fmt::format("{:.2f}", floor_.TaskUs(operation, count, cache)));
    }
    row.resize(row.size() + 3);
    return row;
  }

  Model& model_;
  Floor& floor_;
  uint64_t stride_;  // A prime, so that the low bits vary.
  std::vector<Column> columns_ = {{32},
                                  {8192},
                                  {262144},
                                  {4 * kMi},
                                  {4 * kMi, CacheState::kWarm},
                                  {4 * kMi, CacheState::kWarm, true}};
};

}  // namespace

void PrintComparison(Model& model, Floor& floor, bool quick) {
  Comparison comparison(model, floor, quick);
  for (const Op op : {Op::kGelu, Op::kGeluTanh, Op::kErf}) comparison.Print(op);
}

}  // namespace ogive::bench
