// Expected cycles are the vendor's published rates and measurements.
#include <gtest/gtest.h>

#include <vector>

#include "record_builder.h"
#include "timing/vector_cost.h"

namespace ascsim::testing {
namespace {

using enum VectorClass;

TEST(TensorUnit, RepeatsCostThePublishedRates) {
  constexpr struct {
    const char* why;
    VectorClass operation;
    double cycles;
  } kCases[] = {
      {"Add runs at the full rate", kAdd, 1},       {"so does Mul", kMul, 1},
      {"Exp runs at half rate", kExp, 2},           {"Div as measured", kDiv, 4},
      {"FusedMulAdd as measured", kFusedMulAdd, 6}, {"MulAddDst as measured", kMulAddDst, 6},
  };
  for (const auto& each : kCases) {
    const auto cycles = [&](uint32_t repeats) {
      return VectorCycles({}, [&](Block& block) {
        block.Vector(each.operation, repeats, {0x20000, 0, 0x10100});
      });
    };
    EXPECT_NEAR((cycles(96) - cycles(32)) / 64, each.cycles, 1e-9) << each.why;
  }
}

TEST(TensorUnit, AddressesDecideTheBankConflicts) {
  constexpr struct {
    const char* why;
    uint64_t dst, src0, src1;
    double cycles;
  } kCases[] = {
      {"sources in opposite halves of the groups", 0x20000, 0, 0x10100, 86},
      {"sources in one bank", 0x10000, 0, 0x4000, 150},
      {"sources in one group", 0x14100, 0, 0x10000, 150},
      {"a destination in step with a source", 0x4000, 0, 0x10100, 86},
      {"a destination one block out of step", 0x4020, 0, 0x10100, 135},
      {"in place", 0x10100, 0, 0x10100, 86},
      {"one operand used twice is read once", 0x20000, 0, 0, 86},
  };
  for (const auto& each : kCases) {
    const LaunchProfile profile = Time({}, [&](Block& block) {
      block.Vector(kAdd, 64, {each.dst, each.src0, each.src1});
    });
    EXPECT_NEAR(profile.time.vec_us * profile.mhz, each.cycles, 0.5) << each.why;
    EXPECT_EQ(profile.conflicts.size(), each.cycles > 86 ? 1 : 0) << each.why;
  }
}

TEST(TensorUnit, EightBlocksInOneGroupTakeEightTurns) {
  const auto cycles = [](int64_t block_stride) {
    const Access accesses[] = {{Space::kUnified, true, 0x10000, 32, 8, 32 * block_stride, 144, 32},
                               {Space::kUnified, false, 0, 144 * 256}};
    return CostOfTensorInstruction({kMove, 2, true, 144}, accesses).cycles;
  };
  EXPECT_NEAR(cycles(144), 22 + 8 * 144, 1e-6);
  EXPECT_NEAR(cycles(145), 22 + 144, 1e-6);
}

TEST(TensorUnit, ASlowInstructionHidesItsConflict) {
  const auto cycles = [](uint64_t src1) {
    return VectorCycles({}, [&](Block& block) { block.Vector(kDiv, 64, {0x20000, 0, src1}); });
  };
  EXPECT_EQ(cycles(0x4000), cycles(0x4100));
}

// Writes the trace of a vector function.
class Function {
 public:
  uint32_t Op(VectorClass operation, uint32_t a = 0, uint32_t b = 0) {
    const uint32_t result = operation == kStore || operation == kMemoryBarrier ? 0 : ++values_;
    trace_.push_back({operation, 4, {result}, {a, b}, site_++});
    return result;
  }

  RegisterOp& last() { return trace_.back(); }

  template <typename LoopBody>
  Function& Loop(int iterations, LoopBody body) {
    const uint32_t first_site = site_;
    for (int iteration = 0; iteration < iterations; ++iteration) {
      site_ = first_site;
      body(*this);
    }
    return *this;
  }

  // A loop that loads, applies `chain` step by step, and stores.
  Function& Map(int iterations, const std::vector<VectorClass>& chain) {
    return Loop(iterations, [&](Function& f) {
      f.Op(kMask);
      const uint32_t x = f.Op(kLoad);
      uint32_t t = x;
      for (const VectorClass step : chain) t = f.Op(step, t, step == kDiv ? x : 0);
      f.Op(kStore, t);
    });
  }

  double Cycles(uint32_t unroll = 1) const { return CostOfVectorFunction(trace_, unroll).cycles; }

 private:
  std::vector<RegisterOp> trace_;
  uint32_t values_ = 0;
  uint32_t site_ = 0;
};

// The steady state, without the call and the first iteration's latencies.
template <typename LoopBody>
double CyclesPerIteration(LoopBody body) {
  return (Function().Loop(600, body).Cycles(0) - Function().Loop(200, body).Cycles(0)) / 400;
}

TEST(RegisterUnit, IndependentInstructionsIssueInPairs) {
  const auto four = [](VectorClass operation, bool is_float = true) {
    return CyclesPerIteration([&](Function& f) {
      for (int i = 0; i < 4; ++i) {
        f.Op(operation);
        f.last().is_float = is_float;
      }
    });
  };
  EXPECT_NEAR(four(kAdd), 2, 0.02);
  EXPECT_NEAR(four(kFusedMulAdd), 2, 0.02);
  EXPECT_NEAR(four(kMul, /*is_float=*/false), 4, 0.02) << "integer products run at half rate";
  EXPECT_NEAR(four(kExp), 8, 0.02) << "16 elements a cycle on each lane";
  EXPECT_NEAR(four(kShuffle), 4, 0.02) << "interleaves are single-issue";
  EXPECT_NEAR(four(kStore), 4, 0.02) << "so are stores";
}

TEST(RegisterUnit, ACarriedDependenceWaitsOutItsLatency) {
  const auto summing = [](int sums) {
    std::vector<uint32_t> sum(sums);
    Function function;
    function.Loop(400 / sums, [&](Function& f) {
      for (uint32_t& each : sum) each = f.Op(kAdd, each, f.Op(kLoad));
    });
    return function.Cycles();
  };
  EXPECT_GT(summing(1), 3 * summing(4));
}

TEST(RegisterUnit, SplittingAndUnrollingMoveALongChainAsOnACard) {
  const std::vector gelu = {kMul, kMul, kMul, kAdd, kMul, kExp, kAdd, kDiv};
  const std::vector extra = {kAdd, kMul, kMul, kAdd, kExp};
  std::vector both = gelu;
  both.insert(both.end(), extra.begin(), extra.end());
  const double one_loop = Function().Map(128, both).Cycles();
  Function split;
  split.Map(128, gelu).Map(128, extra);
  EXPECT_NEAR(split.Cycles() / one_loop, 97.184 / 125.203, 0.06);
  EXPECT_NEAR(split.Cycles(6) / split.Cycles(), 94.339 / 97.184, 0.025);
  EXPECT_NEAR(Function().Map(512, gelu).Cycles() / 3088, 1, 0.1);
}

TEST(RegisterUnit, MoreThan32LiveValuesSpill) {
  const auto with_constants = [](int count) {
    Function function;
    std::vector<uint32_t> constants(count);
    for (uint32_t& constant : constants) constant = function.Op(kDuplicate);
    function.Loop(50, [&](Function& f) {
      for (const uint32_t constant : constants) f.Op(kAdd, constant);
    });
    return function.Cycles() / count;
  };
  EXPECT_GT(with_constants(96), 1.2 * with_constants(24));
}

TEST(RegisterUnit, AMemoryBarrierStopsIterationsFromOverlapping) {
  const auto copying = [](bool has_barrier) {
    return CyclesPerIteration([&](Function& f) {
      f.Op(kStore, f.Op(kLoad));
      if (has_barrier) f.Op(kMemoryBarrier);
    });
  };
  EXPECT_NEAR(copying(false), 1, 0.02);
  EXPECT_GT(copying(true), 10);
}

TEST(RegisterUnit, StridedBlocksTakeTurnsInTheirBanks) {
  const auto moving = [](VectorClass direction, int32_t block_stride) {
    return CyclesPerIteration([&](Function& f) {
      f.Op(direction);
      f.last().block_stride = block_stride;
    });
  };
  EXPECT_NEAR(moving(kStore, 145), 2, 0.02);
  EXPECT_NEAR(moving(kStore, 144), 8, 0.02);
  EXPECT_NEAR(moving(kLoad, 8), 4, 0.02) << "a group's two banks read at once";
  EXPECT_NEAR(moving(kLoad, 0), 2, 0.02) << "reads of one address merge";
}

TEST(Fusion, MergesCountFormCallsOnlyWhenItIsOn) {
  const auto chain = [](bool vf_fusion, VectorForm form) {
    return VectorCycles({.chip = "950", .vf_fusion = vf_fusion}, [&](Block& block) {
      for (int step = 0; step < 6; ++step) {
        block.Vector(kAdd, 128, {0x8000, 0x8000, 0}, form);
        block.Order(InstructionKind::kBarrier, Pipe::kVector);
      }
    });
  };
  const double apart = chain(false, VectorForm::kCount);
  EXPECT_NEAR(apart / 6, 35 + 2.03 * 128, 10);
  EXPECT_LT(chain(true, VectorForm::kCount), apart / 2);
  EXPECT_EQ(chain(true, VectorForm::kRepeat), chain(false, VectorForm::kRepeat));
}

TEST(Fusion, DoesNotReachAcrossAFlag) {
  const auto pair = [](bool vf_fusion) {
    return VectorCycles({.chip = "950", .vf_fusion = vf_fusion}, [](Block& block) {
      block.Vector(kAdd, 128, {0, 0});
      block.HandOver(Pipe::kVector, Pipe::kMte3);
      block.Vector(kAdd, 128, {0, 0});
    });
  };
  EXPECT_EQ(pair(true), pair(false));
}

TEST(RegisterUnit, DividesInt64AsSlowlyAsACard) {
  for (const auto& [is_pair, card_cycles] : {std::pair{false, 289}, {true, 193}}) {  // S6-19, 20.
    std::vector<RegisterOp> trace;
    for (uint32_t value = 1; value < 3 * 320; value += 3) {
      trace.push_back({VectorClass::kLoad, 8, {value}, {}, 0, false});
      trace.push_back({VectorClass::kDiv, 8, {value + 1}, {value}, 1, false, -1, is_pair});
      trace.push_back({VectorClass::kStore, 8, {}, {value + 1}, 2, false});
    }
    EXPECT_NEAR(CostOfVectorFunction(trace, 1).cycles / 320 / card_cycles, 1, 0.03);
  }
}

}  // namespace
}  // namespace ascsim::testing
