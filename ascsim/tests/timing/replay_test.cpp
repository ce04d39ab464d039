// Pipes, memory and launches. Expected figures are published ones, or follow from the structure.
#include <gtest/gtest.h>

#include <algorithm>

#include "record_builder.h"

namespace ascsim::testing {
namespace {

constexpr CacheState kCold = CacheState::kCold;

// About a microsecond each on one 910B core.
void LongRead(Block& block) { block.Read(kInput, 184 * kKB); }
void LongCompute(Block& block) { block.Vector(VectorClass::kDiv, 440, {0, 0}); }

TEST(Pipes, RunSideBySideUnlessSomethingOrdersThem) {
  using enum InstructionKind;
  const double read = WorkUs({}, LongRead);
  const double compute = WorkUs({}, LongCompute);
  const auto with = [](const Body& between) {
    return WorkUs({}, [&](Block& block) {
      block.Order(kLock, Pipe::kMte2);
      LongRead(block);
      between(block);
      LongCompute(block);
    });
  };
  const struct {
    const char* why;
    Body between;
    bool orders;
  } kCases[] = {
      {"nothing", [](Block&) {}, false},
      {"a flag", [](Block& b) { b.HandOver(Pipe::kMte2, Pipe::kVector); }, true},
      {"a flag to another pipe", [](Block& b) { b.HandOver(Pipe::kMte2, Pipe::kMte3); }, false},
      {"a flag to the scalar unit", [](Block& b) { b.HandOver(Pipe::kMte2, Pipe::kScalar); }, true},
      {"a barrier on all pipes", [](Block& b) { b.Order(kBarrier, Pipe::kAll); }, true},
      {"a barrier on one pipe", [](Block& b) { b.Order(kBarrier, Pipe::kMte2); }, false},
      {"a mutex",
       [](Block& b) {
         b.Order(kUnlock, Pipe::kMte2);
         b.Order(kLock, Pipe::kVector);
       },
       true},
      {"auto-sync before GetValue", [](Block& b) { b.GetValue(Space::kUnified, 0); }, true},
  };
  for (const auto& each : kCases) {
    EXPECT_NEAR(with(each.between), each.orders ? read + compute : std::max(read, compute), 0.03)
        << each.why;
  }
}

TEST(Pipes, GetValueDoesNotWaitWithoutAutoSync) {
  const double work = WorkUs({.auto_sync = false}, [](Block& block) {
    LongRead(block);
    block.GetValue(Space::kUnified, 0);
    LongCompute(block);
  });
  EXPECT_LT(work, 1.1 * WorkUs({}, LongRead));
}

TEST(Pipes, MoreBuffersHideTheCopiesBehindTheCompute) {
  const ModelledTime one = Time({}, TileLoop{.tiles = 100, .buffers = 1, .calls = 8}).time;
  const ModelledTime two = Time({}, TileLoop{.tiles = 100, .buffers = 2, .calls = 8}).time;
  EXPECT_GT(one.task_us, one.vec_us + one.mte2_us + one.mte3_us);
  EXPECT_LT(two.task_us, 1.05 * two.vec_us);
  EXPECT_DOUBLE_EQ(one.vec_us, two.vec_us);
}

// Telling the author is the checker's job. The model must not hang with the kernel.
TEST(Pipes, AWaitThatIsNeverAnsweredIsLeftOut) {
  for (const Pipe stuck : {Pipe::kScalar, Pipe::kVector, Pipe::kMte3}) {
    const double work = WorkUs({}, [&](Block& block) {
      for (int i = 0; i < 40; ++i) block.Wait(Pipe::kMte2, stuck);
      LongCompute(block);
    });
    EXPECT_NEAR(work, WorkUs({}, LongCompute), 0.1);
  }
}

TEST(Copies, OverlapTheirLatenciesUnlessABarrierPartsThem) {
  const auto small_reads = [](bool has_barriers) {
    return WorkUs({}, [&](Block& block) {
      for (uint64_t i = 0; i < 100; ++i) {
        block.Read(kInput + 512 * i, 512);
        if (has_barriers) block.Order(InstructionKind::kBarrier, Pipe::kMte2);
      }
    });
  };
  EXPECT_NEAR(small_reads(false), 100 * 20.6 / 1800, 0.15);
  EXPECT_NEAR(small_reads(true), 100 * 0.12, 2);
}

TEST(Copies, OneCoreCannotExceedItsPort) {
  const LaunchProfile profile = Time({}, [](Block& block) {
    for (uint64_t i = 0; i < 100; ++i) block.Read(kInput + i * 128 * kKB, 128 * kKB);
  });
  EXPECT_NEAR(profile.blocks[0].in.bytes / profile.time.mte2_us / 1e3, 214, 4);
}

TEST(Copies, BurstsOffALineBoundaryCostMoreOn910B) {
  const auto rows = [](uint64_t offset) {
    return WorkUs({}, [&](Block& block) {
      block.Copy({Space::kGlobal, false, kInput + offset, 1024, 128, 4096});
    });
  };
  EXPECT_NEAR(rows(0) / rows(32), 0.7, 0.05);
}

Body Sweep(uint64_t bytes_per_block) {
  return [=](Block& block) {
    for (uint64_t at = 0; at < bytes_per_block; at += 64 * kKB) {
      block.Read(kInput + block.index() * bytes_per_block + at, 64 * kKB);
    }
  };
}

TEST(Memory, CoresShareTheChipsBandwidth) {
  const struct {
    const char* why;
    Setting setting;
    uint64_t mb_per_block;
    double tb_per_s;
  } kCases[] = {
      {"910B, from HBM", {"Ascend910B1", 48, kCold}, 2, 1.48},
      {"910B, from L2", {"Ascend910B1", 48}, 2, 6.0},
      {"910B, warm but larger than L2", {"Ascend910B1", 48}, 6, 1.48},
      {"950, from HBM", {"950", 64, kCold}, 1, 1.64},
      {"950, from L2", {"950", 64}, 1, 5.4},
  };
  for (const auto& [why, setting, mb_per_block, tb_per_s] : kCases) {
    const LaunchProfile profile = Time(setting, Sweep(mb_per_block * kMB));
    const double floor_us = 1.0 * setting.blocks * mb_per_block * kMB / tb_per_s / 1e6;
    EXPECT_NEAR(profile.memory_floor_us / floor_us, 1, 0.04) << why;
    EXPECT_GT(profile.time.task_us, profile.memory_floor_us) << why;
    EXPECT_LT(profile.time.task_us, profile.memory_floor_us + 3) << why;
  }
}

TEST(Memory, ReadsThatBypassL2LeaveItToTheOutputAndNeverWarmUp) {
  TileLoop loop{.tiles = 96, .tile_bytes = 32 * kKB};  // 144 MB each way.
  const double plain = TaskUs({"910b", 48, kCold}, loop);
  loop.reads_bypass_l2 = true;
  const LaunchProfile bypassing = Time({"910b", 48}, loop);
  EXPECT_LT(bypassing.time.task_us, 0.8 * plain);
  EXPECT_EQ(bypassing.blocks[0].in.l2_hits, 0);
  EXPECT_EQ(bypassing.blocks[0].hbm_write_bytes, 0);
}

TEST(Memory, WhatOverflowsTheA3sL2ComesFromHbm) {
  const auto tb_per_s = [](uint64_t mb_per_block) {
    return 40.0 * mb_per_block * kMB / TaskUs({"Ascend910_9362", 40}, Sweep(mb_per_block * kMB)) /
           1e6;
  };
  EXPECT_GT(tb_per_s(1), 4);             // S8-03.
  EXPECT_NEAR(tb_per_s(5), 1.09, 0.15);  // S8-04.
}

// Every cube core reads a whole matrix past L2, 128 bytes a burst: S6-06, 07, 15 and 16.
TEST(Memory, ShortReadsPastL2FetchNoWholeLinesAndAreSlowerInStep) {
  const struct {
    const char* chip;
    uint32_t cores;
    bool is_in_step;
    double card_us;
  } kCases[] = {{"Ascend910B1", 24, true, 240.2},
                {"Ascend910B1", 24, false, 209.8},
                {"950", 32, true, 366.2},
                {"950", 32, false, 185.0}};
  for (const auto& each : kCases) {
    const double us = WorkUs({each.chip, each.cores, kCold}, [&](Block& block) {
      for (uint64_t piece = 0; piece < 8 * each.cores; ++piece) {
        const uint64_t band = (piece / 8 + (each.is_in_step ? 0 : block.index())) % each.cores;
        const Access accesses[] = {
            {Space::kL1, true, 0, 32 * kKB},
            {Space::kGlobal, false, kInput + band * 256 * kKB + piece % 8 * 128, 128, 256, 1024}};
        Instruction copy;
        copy.kind = InstructionKind::kCopy;
        copy.pipe = Pipe::kMte2;
        copy.accesses = accesses;
        copy.copy.bypasses_l2 = true;
        block.Emit(copy);
      }
    });
    EXPECT_NEAR(us / each.card_us, 1, 0.1) << each.chip << each.is_in_step;
  }
}

TEST(Memory, TheScalarUnitFetchesEachLineOnce) {
  const auto reading = [](uint64_t stride) {
    return WorkUs({}, [&](Block& block) {
      for (uint64_t i = 0; i < 16; ++i) block.GetValue(Space::kGlobal, kInput + stride * i);
    });
  };
  EXPECT_GT(reading(64), 5 * reading(4));
}

TEST(Launch, CostsMoreOnMoreCoresAndQueuesSurplusBlocks) {
  const auto empty = [](uint32_t blocks) { return TaskUs({"950", blocks}, [](Block&) {}); };
  EXPECT_NEAR(empty(1), 1.221, 0.1);
  EXPECT_NEAR(empty(64), 2.173, 0.1);
  const LaunchProfile three_rounds = Time({"910b", 3 * 48}, LongCompute);
  EXPECT_EQ(three_rounds.cores, 48);
  EXPECT_NEAR(three_rounds.time.vec_us, 3 * Time({}, LongCompute).time.vec_us, 1e-9);
  EXPECT_GT(three_rounds.time.task_us, three_rounds.time.vec_us);
}

// Under replay a core has the code only if a warm-up ran it there.
TEST(Launch, FetchesCodeOnCoresThatNoWarmUpReached) {
  constexpr CacheState kReplay = CacheState::kReplay;
  const Body everywhere = [](Block&) { Block::Code(kLongCode); };
  const Body on_first = [](Block& block) {
    if (block.index() == 0) Block::Code(kLongCode);
  };
  const struct {
    const char* why;
    Setting setting;
    Body body;
    int cold_blocks;
  } kCases[] = {
      {"repeated launches", {"Ascend910B3", 1}, everywhere, 0},
      {"the first launch", {"Ascend910B3", 40, kCold}, everywhere, 40},
      {"35 of 40 cores are reached", {"Ascend910B3", 7, kReplay}, everywhere, 5},
      {"all 40 are", {"Ascend910B3", 8, kReplay}, everywhere, 0},
      {"more warm-ups",
       {.chip = "Ascend910B3", .blocks = 4, .cache = kReplay, .warm_ups = 10},
       everywhere,
       0},
      {"a second round of blocks", {"Ascend910B3", 80, kCold}, everywhere, 40},
      {"each core keeps its block", {"Ascend910B2", 12, kReplay}, on_first, 0},
      {"the core has run only an idle block", {"Ascend910B2", 10, kReplay}, on_first, 1},
  };
  for (const auto& [why, setting, body, cold_blocks] : kCases) {
    const auto is_cold = [](const BlockProfile& block) { return block.fetch_us > 0; };
    EXPECT_EQ(std::ranges::count_if(Time(setting, body).blocks, is_cold), cold_blocks) << why;
  }
}

TEST(Launch, SyncAllWaitsForTheSlowestCore) {
  const double work = WorkUs({.blocks = 2}, [](Block& block) {
    if (block.index() == 0) LongCompute(block);
    block.MeetAll(2);
    if (block.index() == 1) LongCompute(block);
  });
  EXPECT_GT(work, 2 * WorkUs({}, LongCompute));
}

TEST(Launch, TheClockScalesComputeButNotHbm) {
  EXPECT_NEAR(WorkUs({.mhz = 900}, LongCompute), 2 * WorkUs({}, LongCompute), 1e-9);
  EXPECT_NEAR(
      TaskUs({"910b", 48, kCold, 900}, Sweep(kMB)) / TaskUs({"910b", 48, kCold}, Sweep(kMB)), 1,
      0.03);
}

TEST(Launch, TimeDependsOnNeitherTheKernelsNameNorWhereTheHostPutItsData) {
  for (const Chip& chip : AllChips()) {
    const std::string name(chip.name);
    EXPECT_EQ(
        TaskUs({.chip = name.c_str(), .blocks = 8}, TileLoop{}),
        TaskUs({.chip = name.c_str(), .blocks = 8, .kernel = "relu"}, TileLoop{.offset = 7 * 512}))
        << name;
  }
}

}  // namespace
}  // namespace ascsim::testing
