// Has the model trace a failing case's wrong elements to their lines.
#include <algorithm>

#include "judge/case_runner.h"
#include "judge/elements.h"

namespace ascsim::judge {
namespace {

constexpr int64_t kLongestExplained = 1 << 22;
constexpr size_t kMostSamples = 64;
constexpr double kExplainingSlowdown = 20;

constexpr std::pair<ge::DataType, Type> kExplainedTypes[] = {
    {ge::DT_FLOAT, Type::kFloat},   {ge::DT_FLOAT16, Type::kHalf},  {ge::DT_BF16, Type::kBfloat16},
    {ge::DT_INT8, Type::kInt8},     {ge::DT_UINT8, Type::kUint8},   {ge::DT_BOOL, Type::kUint8},
    {ge::DT_INT16, Type::kInt16},   {ge::DT_UINT16, Type::kUint16}, {ge::DT_INT32, Type::kInt32},
    {ge::DT_UINT32, Type::kUint32}, {ge::DT_INT64, Type::kInt64},   {ge::DT_UINT64, Type::kUint64}};

WrongOutput Summarised(Type type, const Shape& shape, const std::vector<WrongElement>& elements) {
  WrongOutput output{type, shape, {}, {}};
  for (const WrongElement& element : elements) {
    if (output.runs.empty() || output.runs.back().second != element.index)
      output.runs.emplace_back(element.index, element.index);
    ++output.runs.back().second;
  }
  const size_t count = std::min(elements.size(), kMostSamples);
  for (size_t i = 0; i < count; ++i)
    output.samples.push_back(elements[i * elements.size() / count]);
  return output;
}

}  // namespace

void CaseRunner::Explain(const Case& tried, const Failure& source, Failure& failure) {
  if (!source.element || !source.fill || failure.wrong) return;
  Operands got = problem_.operands(tried);
  const size_t output = source.element->output;
  const op::Tensor tensor = *TensorsOf(got.outputs).at(output);
  const auto* type =
      std::ranges::find(kExplainedTypes, tensor.type, &std::pair<ge::DataType, Type>::first);
  if (type == std::end(kExplainedTypes) || CountOf(tensor.shape) > kLongestExplained) return;

  const Buffers inputs = Allocate(got.inputs);
  source.fill(got);
  Operands want = got;
  const Buffers expected = Allocate(want.outputs);
  problem_.reference(tried, want);
  const Buffers outputs = Allocate(got.outputs);
  worker::Request request = RequestFor(tried);
  request.operands = kernel_.RequestFor(got).operands;
  request.session->time = false;
  const Attempt checked = Launch(request);
  if (!checked.reply.finished) return;
  // Later rounds of values are not checked when they are first tried.
  for (const Finding& finding : checked.findings) {
    if (finding.id == "non-finite" &&
        std::ranges::count(failure.findings, finding.id, &Finding::id) == 0)
      failure.findings.push_back(finding);
  }
  std::vector<WrongElement> wrong;
  Compare(got, want, output, problem_.tolerance(tried, output), {}, &wrong);
  if (wrong.empty()) return;

  failure.traced = tried;
  failure.wrong = Summarised(type->second, tensor.shape, wrong);
  if (checked.HasError()) return;
  request.wrong = failure.wrong;
  request.wrong_output = output;
  request.session->check = false;
  request.session->time_limit_s *= kExplainingSlowdown;
  failure.explanation = Launch(request).reply.explanation;
  if (!failure.explanation) return;
  const auto relocate = [&](Remark& remark) {
    remark.file = kernel_.Relocated({"", "", remark.file, remark.line, ""}).file;
  };
  History& history = failure.explanation->history;
  relocate(history.stored_by);
  for (auto* remarks : {&failure.explanation->suspects, &history.computed_by, &history.inputs})
    std::ranges::for_each(*remarks, relocate);
}

}  // namespace ascsim::judge
