#include "ascsim/judge.h"

#include <gtest/gtest.h>

namespace ascsim::judge {
namespace {

template <class T>
T* Data(const Operand& operand, size_t member = 0) {
  return static_cast<T*>(operand.tensors[member].data);
}

Problem SumAndCount(const op::Declaration* /*project*/) {
  Problem problem;
  problem.name = "sum-and-count";
  problem.starts = {{{1}, ge::DT_FLOAT}};
  problem.operands = [](const Case& tried) {
    const op::Tensor floats{tried.type, tried.shape};
    const op::Tensor integers{ge::DT_INT32, tried.shape};
    return Operands{{{{floats, floats, floats}, true}, {{integers}}},
                    {{{floats}}, {{integers}}},
                    {{"scale", "0.5"}}};
  };
  problem.fill = [](const Case& /*tried*/, Values /*values*/, int64_t /*first*/,
                    const Operands& operands) {
    for (int at = 0; at < operands.inputs[1].tensors[0].shape[0]; ++at) {
      for (int k = 0; k < 3; ++k) Data<float>(operands.inputs[0], k)[at] = float(at * (k + 1));
      Data<int32_t>(operands.inputs[1])[at] = 1'000'000 + at;
    }
  };
  problem.reference = [](const Case& /*tried*/, const Operands& operands) {
    for (int at = 0; at < operands.inputs[1].tensors[0].shape[0]; ++at) {
      float sum = 0;
      for (int k = 0; k < 3; ++k) sum += Data<float>(operands.inputs[0], k)[at];
      Data<float>(operands.outputs[0])[at] = sum / 2;
      Data<int32_t>(operands.outputs[1])[at] = 1'000'001 + at;
    }
  };
  problem.tolerance = [](const Case& /*tried*/, size_t /*output*/) {
    return Tolerance{1e-4, 1e-4, 0};
  };
  return problem;
}

TEST(Judge, TakesMixedTypesAnAttributeAListAndTwoOutputs) {
  Judge judge(Submission(KERNEL_PATH), SumAndCount, {});
  ASSERT_TRUE(judge.errors().empty()) << judge.errors()[0].message;

  const Verdicts right = judge.Try(judge.CasesFor({{Shape{1}}, {Shape{9}}}));
  EXPECT_TRUE(right.passes_judge());
  EXPECT_TRUE(right.correct());

  // The error is far inside the tolerance of a float, which an integer does not get.
  Verdicts wrong = judge.Try(judge.CasesFor({{Shape{12}}}));
  const Element element = wrong.cases.at(0).in_contest.value().element.value();
  EXPECT_EQ(element.output, 1);
  EXPECT_EQ(element.index, 9);
  EXPECT_EQ(element.got, 1'000'011);
  EXPECT_EQ(element.want, 1'000'010);

  judge.Explain(wrong);
  const Explanation why = wrong.cases.at(0).in_contest.value().explanation.value();
  EXPECT_EQ(why.cause, "formula");
  EXPECT_EQ(why.history.index, 9);
  EXPECT_EQ(why.history.iteration, 9);
  EXPECT_EQ(why.history.stored_by.file, KERNEL_PATH);
  EXPECT_EQ(why.history.stored_by.line, 22);  // after.SetValue
}

}  // namespace
}  // namespace ascsim::judge
