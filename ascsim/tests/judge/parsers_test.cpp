// Properties of the judge's parsers: what is written is read back, and damage is refused cleanly.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>

#include "ascsim/judge.h"
#include "judge/problem/statement.h"
#include "system/files.h"
#include "worker/messages.h"
#include "worker/tensor_types.h"

namespace ascsim::judge {
namespace {

template <class Property>
void Check(const Property& property) {
  setenv("RC_PARAMS", "seed=1 max_success=300", /*replace=*/0);
  EXPECT_TRUE(rc::check(property));
}

int64_t Between(int64_t low, int64_t high) {
  return *rc::gen::resize(100, rc::gen::inRange(low, high + 1));
}

std::string AnyBytes() { return *rc::gen::container<std::string>(rc::gen::arbitrary<char>()); }

Shape SomeShape() {
  Shape shape(Between(0, 4));
  for (int64_t& length : shape) length = Between(1, 50);
  return shape;
}

const worker::TensorType& AnyType() {
  return worker::TensorTypes()[Between(0, std::ssize(worker::TensorTypes()) - 1)];
}

// With a few pieces replaced by what could take their place.
std::string Damaged(std::string text) {
  const std::vector<std::string> pieces = {"",
                                           "{",
                                           "}",
                                           "[",
                                           "]",
                                           "\"",
                                           ",",
                                           ":",
                                           "null",
                                           "true",
                                           "-1",
                                           "1e999",
                                           "\xff",
                                           "[]",
                                           "0.5",
                                           "{}",
                                           "99999999999999999999"};
  for (int64_t edits = Between(1, 3); edits-- > 0 && !text.empty();) {
    text.replace(Between(0, std::ssize(text) - 1), Between(0, 3), *rc::gen::elementOf(pieces));
  }
  return text;
}

worker::Reply AnyReply() {
  worker::Reply reply;
  reply.message = AnyBytes();
  reply.tiling_key = *rc::gen::arbitrary<uint64_t>();
  reply.outputs = {{{{AnyType().code, SomeShape()}}, true}};
  reply.findings = {
      {FindingId::kRace, Severity::kError, AnyBytes(), 7, AnyBytes(), {AnyBytes()}, ""}};
  reply.paths = {{*rc::gen::arbitrary<uint64_t>(), 1, 2, SomeShape()}};
  return reply;
}

TEST(Messages, KeepEveryByteAndEveryBit) {
  Check([] {
    const worker::Reply sent = AnyReply();
    const worker::Reply got = worker::DecodeReply(worker::Encode(sent));
    RC_ASSERT(got.message == sent.message);
    RC_ASSERT(got.tiling_key == sent.tiling_key);
    RC_ASSERT(got.outputs[0].tensors[0].shape == sent.outputs[0].tensors[0].shape);
    RC_ASSERT(got.findings[0].file == sent.findings[0].file);
    RC_ASSERT(got.findings[0].notes == sent.findings[0].notes);
    RC_ASSERT(got.paths[0].code == sent.paths[0].code);

    worker::Request request{AnyBytes()};
    request.operands.attributes = {{AnyBytes(), AnyBytes()}};
    request.scan = {1, Between(1, 1 << 30), SomeShape()};
    const worker::Request read = worker::DecodeRequest(worker::Encode(request));
    RC_ASSERT(read.library == request.library);
    RC_ASSERT(read.operands.attributes == request.operands.attributes);
    RC_ASSERT(read.scan->last == request.scan->last);
    RC_ASSERT(!read.session);
  });
}

TEST(Messages, ThatAreDamagedBreakTheChannelOrStayWhole) {
  Check([] {
    try {
      const std::string again =
          worker::Encode(worker::DecodeReply(Damaged(worker::Encode(AnyReply()))));
      RC_ASSERT(worker::Encode(worker::DecodeReply(again)) == again);
    } catch (const worker::Channel::Broken& broken) {
      RC_ASSERT(broken.cause == worker::Channel::Broken::Cause::kGarbled);
    }
  });
}

std::string ProblemText(const worker::TensorType& type, const Shape& shape, int64_t low,
                        int64_t axis) {
  return fmt::format(
      R"({{"op": {{"name": "Op", "impl": "ref:f",
          "input_desc": [{{"name": "x", "type": "dynamic", "datatype": ["{0}"]}}],
          "output_desc": [{{"name": "y", "type": "optional", "datatype": ["{0}"]}}],
          "attr_desc": [{{"name": "a", "type": "optional", "datatype": "float", "default_value": 2}},
                        {{"name": "b", "type": "required", "datatype": "list_int"}}]}},
          "npu_cases": [{{"input": [[{{"datatype": "{0}", "shape": [{1}], "range": [{2}, 9]}}]],
                          "output": [[]], "attr": [{{"name": "b", "value": [{3}]}}]}}]}})",
      type.numpy_name, fmt::join(shape, ", "), low, axis);
}

TEST(ProblemJson, IsReadAsWritten) {
  Check([] {
    const worker::TensorType& type = AnyType();
    const Shape shape = SomeShape();
    const int64_t low = Between(-100, 9);
    const int64_t axis = Between(-8, 8);
    const Statement read = ParseProblemJson("a/p.json", ProblemText(type, shape, low, axis));
    const StatedTensor& input = read.cases.at(0).inputs.at(0).tensors.at(0);
    RC_ASSERT(input.type == type.code && input.shape == shape && input.low == double(low));
    RC_ASSERT(read.reference == "a/ref.py" && read.cases[0].outputs.at(0).tensors.empty());
    RC_ASSERT(read.cases[0].attributes ==
              (Attributes{{"a", "2.0"}, {"b", fmt::format("[{}]", axis)}}));
  });
}

TEST(ProblemJson, ThatIsDamagedIsRefusedByNameOrStaysWithinTheLimits) {
  Check([] {
    const std::string text = Damaged(ProblemText(AnyType(), SomeShape(), 0, 0));
    try {
      for (const StatedCase& listed : ParseProblemJson("p.json", text).cases) {
        for (const StatedTensor* input : TensorsIn(listed.inputs)) {
          RC_ASSERT(input->low <= input->high && CountOf(input->shape) <= Judge::kMostElements);
        }
      }
    } catch (const std::invalid_argument& error) {
      RC_ASSERT(std::string_view(error.what()).starts_with("p.json"));
    }
  });
}

TEST(Shapes, OfARangeAreThoseOfALoop) {
  Check([] {
    const int64_t low = Between(1, 300);
    const int64_t high = low + Between(0, 300);
    const int64_t step = Between(1, 40);
    std::vector<std::vector<Shape>> expected;
    for (int64_t length = low; length <= high; length += step)
      expected.push_back({{5}, {3, length}});
    const std::string text = fmt::format("5/(3, {}..{}:{})", low, high, step);
    RC_ASSERT(ParseShapes(text) == expected);
    try {
      RC_ASSERT(ParseShapes(Damaged(text)).size() <= size_t{1} << 16);
    } catch (const std::invalid_argument& error) {
      RC_ASSERT(std::string_view(error.what()).size() > size_t{10});
    }
  });
}

class Log : public testing::Test {
 protected:
  // Appends a trial that failed on `failed`, and returns the file's text.
  std::string Append(const std::string& source, const Case& failed) {
    WriteFile(folder_ / "kernel.asc", "// run_kernel\n" + source);
    WriteFile(path_, "");
    Verdicts verdicts;
    verdicts.compiled = true;
    verdicts.cases = {{failed, "", 1, ModelledTime{2.5}, Failure{}, {}}};
    TrialLog(path_).Append("judge", Submission(folder_ / "kernel.asc"), problem_, {}, verdicts, "");
    return ReadFile(path_);
  }

  static Case AnyCase() {
    return {SomeShape(),   AnyType().code,     int(Between(0, 48)),  int(Between(0, 9)),
            {SomeShape()}, {ge::DT_UNDEFINED}, {{"mode", "a \"b\""}}};
  }

  const TemporaryDirectory folder_;
  const std::string path_ = folder_ / "log.jsonl";
  Problem problem_;
};

TEST_F(Log, GivesBackTheSourceAndTheFailedCase) {
  Check([&] {
    std::string source = AnyBytes();
    std::erase_if(source, [](char letter) { return letter == '\0' || letter == '#'; });
    const Case failed = AnyCase();
    Append(source, failed);
    RC_ASSERT(TrialLog(path_).SourcesOf(1) ==
              (NamedValues{{"kernel.asc", "// run_kernel\n" + source}}));
    RC_ASSERT(TrialLog(path_).FailedCases(problem_) == std::vector{failed});
  });
}

TEST_F(Log, LosesOnlyTheLineThatIsDamaged) {
  const Case failed{{7}};
  std::string line = Append("", failed);
  TrialLog(path_).AppendResult(1, {"Accepted", {1.5}, 90});
  std::string result = ReadFile(path_).substr(line.size());
  line.pop_back();
  result.pop_back();
  Check([&] {
    WriteFile(path_, fmt::format("{}\n{}\n{}\n{}\n{}\n", line, Damaged(line), Damaged(result),
                                 result, line));
    std::map<int, Trial> trials;
    const TrialLog log(path_);
    log.Read([&](const Trial& trial) { trials[trial.line] = trial; },
             [](int skipped) { RC_ASSERT(skipped == 2 || skipped == 3); });
    RC_ASSERT(trials.at(1).real.value().score == 90.0);
    RC_ASSERT(trials.at(5).first_line == 1 && trials.at(5).times.at(0).task_us == 2.5);
    RC_ASSERT(log.FailedCases(problem_).at(0) == failed);
  });
}

}  // namespace
}  // namespace ascsim::judge
