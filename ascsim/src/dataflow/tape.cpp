#include "dataflow/tape.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "checker/reporter.h"
#include "numerics/arithmetic.h"

namespace ascsim::dataflow {
namespace {

using AscendC::CMPMODE;
using AscendC::RoundMode;

double Larger(double a, double b) { return a > b || std::isnan(a) ? a : b; }

double OnBits(const Step& step, double a, double b, double c) {
  const uint64_t first = Encode(step.type, a);
  const uint64_t second = Encode(step.type, b);
  uint64_t result = Encode(step.type, c);
  Compute(step.operation, step.type, {}, &result, &first, &second, 1);
  return Decode(step.type, result);
}

double OfOperation(const Step& step, double a, double b, double c) {
  using enum Operation;
  if (!IsFloating(step.type) && step.operation != kMove) return OnBits(step, a, b, c);
  // clang-format off
  switch (step.operation) {
    case kMove: return a;
    case kAbs: return std::abs(a);
    case kNeg: return -a;
    case kRelu: return Larger(a, 0);
    case kExp: return std::exp(a);
    case kLn: return std::log(a);
    case kSqrt: return std::sqrt(a);
    case kRsqrt: return 1 / std::sqrt(a);
    case kReciprocal: return 1 / a;
    case kAdd: return a + b;
    case kSub: return a - b;
    case kMul: return a * b;
    case kDiv: return a / b;
    case kMax: return Larger(a, b);
    case kMin: return -Larger(-a, -b);
    case kLeakyRelu: return a > 0 ? a : a * b;
    case kAddRelu: return Larger(a + b, 0);
    case kSubRelu: return Larger(a - b, 0);
    case kMulAddDst: return a * b + c;
    case kFusedMulAdd: return c * a + b;
    case kFusedMulAddRelu: return Larger(c * a + b, 0);
    case kNot: case kAnd: case kOr: case kXor: case kShiftLeft: case kShiftRight:
    case kShiftRightRounded: return OnBits(step, a, b, c);
  }
  // clang-format on
  throw std::logic_error("an operation has no float64 form");
}

double Whole(RoundMode rounding, double value) {
  if (rounding == RoundMode::CAST_FLOOR) return std::floor(value);
  if (rounding == RoundMode::CAST_CEIL) return std::ceil(value);
  if (rounding == RoundMode::CAST_ROUND) return std::round(value);
  return rounding == RoundMode::CAST_TRUNC ? std::trunc(value) : std::nearbyint(value);
}

double OfCast(const Step& step, double value) {
  if (!IsDiscrete(step)) return value;
  const double whole = Whole(step.rounding, value);
  return IsFloating(step.type) ? whole : Decode(step.type, Encode(step.type, whole));
}

bool Holds(CMPMODE comparison, double a, double b) {
  // clang-format off
  switch (comparison) {
    case CMPMODE::LT: return a < b;
    case CMPMODE::GT: return a > b;
    case CMPMODE::EQ: return a == b;
    case CMPMODE::LE: return a <= b;
    case CMPMODE::GE: return a >= b;
    case CMPMODE::NE: return a != b;
  }
  // clang-format on
  throw std::logic_error("a comparison has no float64 form");
}

}  // namespace

bool IsDiscrete(const Step& step) {
  using enum Formula;
  if (step.formula == kCompare || step.formula == kReinterpret || step.formula == kRoundByAdding)
    return true;
  return !IsFloating(step.type) || (step.formula == kCast && step.type == step.from);
}

bool IsLeaf(const Step& step) {
  using enum Formula;
  return step.formula == kConstant || step.formula == kLoad || step.formula == kUnknown;
}

double Evaluate(const Step& step, double a, double b, double c) {
  using enum Formula;
  // clang-format off
  switch (step.formula) {
    case kElementwise: case kReduce: return OfOperation(step, a, b, c);
    case kCast: return OfCast(step, a);
    case kCompare: return Holds(step.comparison, a, b) ? 1 : 0;
    case kSelect: return c != 0 ? a : b;
    case kGather: case kStore: return a;
    case kLogarithm: return std::log(a) / std::log(b);
    case kExpOfDifference: return std::exp(a - b);
    case kReinterpret: return Decode(step.type, Encode(step.from, a));
    case kRoundByAdding: return Decode(step.type, Encode(step.type, a + b));
    case kConstant: case kLoad: case kScalarCode: case kUnknown: break;
  }
  // clang-format on
  throw std::logic_error("a step has no formula to evaluate");
}

Tape::Tape(uint32_t kept, Callers& callers)
    : kept_(kept), callers_(callers), nodes_(std::make_unique_for_overwrite<Node[]>(kept)) {}

void Tape::CloseBatch(NodeId first) {
  if (first < next_) batches_.push_back({first, next_ - first});
  while (!batches_.empty() && !Holds(batches_.front().first)) batches_.pop_front();
}

size_t Tape::BatchesBefore(NodeId id) const {
  const auto end_of = [](Batch batch) { return batch.first + batch.count; };
  return std::ranges::upper_bound(batches_, id, {}, end_of) - batches_.begin();
}

std::optional<Batch> Tape::BatchOf(NodeId id) const {
  const size_t index = BatchesBefore(id);
  if (index == batches_.size() || batches_[index].first > id) return std::nullopt;
  return batches_[index];
}

uint32_t Tape::Intern(const Step& step) {
  const auto [entry, is_new] = step_numbers_.try_emplace(step.Key(), steps_.size());
  if (is_new) steps_.push_back(step);
  return entry->second;
}

std::vector<ProgramLine> Tape::CallersOf(const Step& step) const {
  return callers_.Of(step.stack, step.call.where);
}

Remark Tape::RemarkOn(const Step& step, const std::string& text, size_t levels_up) const {
  constexpr size_t kMostCallers = 2;
  const std::vector<ProgramLine> callers = CallersOf(step);
  Remark remark{step.call.where.file, step.call.where.line, text};
  if (levels_up > 0) {
    const ProgramLine& caller = callers.at(levels_up - 1);
    remark = {caller.file, caller.number, text + "; that is at " + Place(step.call.where)};
  }
  const auto shown = std::span(callers).subspan(levels_up);
  if (!shown.empty())
    remark.text += "; called from " + Places(shown.first(std::min(shown.size(), kMostCallers)));
  return remark;
}

Stored Tape::StoredAt(uint64_t address) const {
  Stored found;
  stores_.Visit(address, address + 1,
                [&](uint64_t, uint64_t, const Stored& stored) { found = stored; });
  return found;
}

}  // namespace ascsim::dataflow
