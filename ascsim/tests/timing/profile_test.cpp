// What `ascsim prof` says and writes.

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "model/buffer_names.h"
#include "profile/diagnosis.h"
#include "profile/formats.h"
#include "record_builder.h"

namespace ascsim::testing {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::StartsWith;

std::vector<Advice> AdviceOn(const Setting& setting, const Body& body) {
  return Diagnosis(Time(setting, body)).advice;
}

auto Says(const char* words) { return Contains(Field(&Advice::text, HasSubstr(words))); }

// Two buffers each way, and a scalar that is read from each tile's result.
Body ReadingAScalar(bool prefetches) {
  return [=](Block& block) {
    constexpr uint64_t kTiles = 24;
    constexpr uint64_t kBytes = 32 * kKB;
    const auto copy_in = [&](uint64_t tile) {
      if (tile == kTiles) return;
      block.Copy({Space::kGlobal, false, kInput + tile * kBytes, kBytes}, false, tile % 2 * kBytes);
      block.Set(Pipe::kMte2, Pipe::kVector, tile % 2);
    };
    if (prefetches) copy_in(0);
    for (uint64_t tile = 0; tile < kTiles; ++tile) {
      copy_in(prefetches ? tile + 1 : tile);
      block.Wait(Pipe::kMte2, Pipe::kVector, tile % 2);
      block.Vector(VectorClass::kDiv, 255, {0, 0});
      block.HandOver(Pipe::kVector, Pipe::kScalar);
      block.Copy({Space::kGlobal, true, kOutput + tile * 512, 512}, false, tile % 2 * 512);
    }
  };
}

// Each core writes `bytes` at a time, next to the others' results.
Body WritingResults(uint64_t bytes, uint64_t copies) {
  return [=](Block& block) {
    for (uint64_t copy = 0; copy < copies; ++copy) {
      block.Write(kOutput + (block.index() * copies + copy) * bytes, bytes);
      block.Order(InstructionKind::kBarrier, Pipe::kMte3);
    }
  };
}

void LongCodeOnFirstBlock(Block& block) {
  if (block.index() != 0) return;
  block.Code(kLongCode);
  TileLoop{.tiles = 1, .tile_bytes = 256}(block);
}

Body Adding(uint32_t second_buffer) {
  return [=](Block& block) {
    block.Buffer(0, 0x4000, {"add.asc", 11});
    block.Buffer(second_buffer, 0x4000, {"add.asc", 12});
    block.Vector(VectorClass::kAdd, 64, {0x20000, 0, second_buffer});
  };
}

Body WithFullBarriers(bool has_barriers) {
  return [=](Block& block) {
    for (uint64_t tile = 0; tile < 20; ++tile) {
      block.Read(kInput + tile * 32 * kKB, 32 * kKB);
      block.HandOver(Pipe::kMte2, Pipe::kVector);
      block.Vector(VectorClass::kDiv, 128, {0, 0});
      if (has_barriers) block.Order(InstructionKind::kBarrier, Pipe::kAll);
    }
  };
}

Body OneTile(bool has_pipe) {
  return [=](Block& block) {
    if (has_pipe) block.Bookkeeping(ScalarWork::kPipeSetUp);
    TileLoop{.tiles = 1, .tile_bytes = 256}(block);
  };
}

Body Lopsided(uint32_t first_cores_tiles) {
  return [=](Block& block) {
    TileLoop{.tiles = block.index() == 0 ? first_cores_tiles : 8, .calls = 8}(block);
  };
}

Body Rows(uint64_t offset) {
  return [=](Block& block) {
    block.Copy({Space::kGlobal, false, kInput + offset, 1024, 128, 4096});
  };
}

// Each piece of advice appears for the fault, and following it both removes it and saves time.
// One line makes many calls, but only one of them is a full barrier.
void EndingLikeAPipe(Block& block) {
  WithFullBarriers(false)(block);
  const SourceLine line = Here();
  for (const Pipe pipe : {Pipe::kScalar, Pipe::kScalar, Pipe::kScalar, Pipe::kAll}) {
    block.Order(InstructionKind::kBarrier, pipe, line);
  }
}

TEST(Advice, NamesTheFaultAndFollowingItHelps) {
  struct Version {
    Setting setting;
    Body body;
  };
  const Setting all{.blocks = 48};
  const Setting cold{.blocks = 48, .cache = CacheState::kCold};
  const TileLoop busy{.calls = 8};
  const struct {
    const char* words;
    Version faulty;
    Version mended;
    double tolerance = 0.35;  // Of the gain.
  } kCases[] = {
      {"src0 at 0x0 (made at add.asc:11) and src1 at 0x4000 (made at add.asc:12) clash",
       {{}, Adding(0x4000)},
       {{}, Adding(0x4100)}},
      {"Copies and compute do not overlap", {all, TileLoop{.buffers = 1, .calls = 8}}, {all, busy}},
      {"Use longer tiles",
       {all, TileLoop{.tiles = 128, .tile_bytes = 4 * kKB, .calls = 16}},
       {all, TileLoop{.tiles = 16, .tile_bytes = 32 * kKB, .calls = 16}}},
      {"Copies average 1024 bytes",
       {all, TileLoop{.tiles = 512, .tile_bytes = kKB}},
       {all, TileLoop{}}},
      {"off 512-byte boundaries", {{}, Rows(32)}, {{}, Rows(0)}},
      {"waits for every pipe", {{}, WithFullBarriers(true)}, {{}, WithFullBarriers(false)}},
      {"waits for every pipe", {{}, WithFullBarriers(true)}, {{}, EndingLikeAPipe}},
      {"CACHE_MODE_DISABLE",
       {cold, TileLoop{.tiles = 96, .tile_bytes = 32 * kKB}},
       {cold, TileLoop{.tiles = 96, .tile_bytes = 32 * kKB, .reads_bypass_l2 = true}}},
      {"Setting up TPipe", {{}, OneTile(true)}, {{}, OneTile(false)}},
      {"suits about 48 cores rather than 1",
       {{}, TileLoop{.tiles = 48 * 32, .calls = 8}},
       {all, busy}},
      {"cores rather than 48",
       {all, OneTile(false)},
       {{}, TileLoop{.tiles = 1, .tile_bytes = 48 * 256}}},
      {"blocks share 48 cores",
       {{.blocks = 48 * 32}, TileLoop{.tiles = 1, .calls = 8}},
       {all, busy}},
      {"is not prefetched", {{}, ReadingAScalar(false)}, {{}, ReadingAScalar(true)}},
      {"take turns at the 512-byte lines",
       {{.blocks = 16}, WritingResults(2, 16)},
       {{.blocks = 16}, WritingResults(512, 16)}},
      {"Launch 12 blocks",
       {{.cache = CacheState::kReplay}, LongCodeOnFirstBlock},
       {{.blocks = 12, .cache = CacheState::kReplay}, LongCodeOnFirstBlock}},
      {"more evenly", {all, Lopsided(32)}, {all, Lopsided(8)}},
      {"--cce-simd-vf-fusion=true",
       {{.chip = "950", .vf_fusion = false}, busy},
       {{.chip = "950"}, busy},
       1 /* It depends on how long the chain in the fused loop is. */},
  };
  for (const auto& [words, faulty, mended, tolerance] : kCases) {
    const LaunchProfile before = Time(faulty.setting, faulty.body);
    const LaunchProfile after = Time(mended.setting, mended.body);
    const std::vector<Advice> advice = Diagnosis(before).advice;
    EXPECT_THAT(Diagnosis(after).advice, Not(Says(words))) << SummaryText({&after, 1});
    const auto found = std::ranges::find_if(advice, [words = words](const Advice& each) {
      return each.text.find(words) != std::string::npos;
    });
    if (found == advice.end()) {
      ADD_FAILURE() << words << " is missing from\n" << SummaryText({&before, 1});
      continue;
    }
    const double gain_us = before.time.task_us - after.time.task_us;
    EXPECT_NEAR(found->gain_us / gain_us, 1, tolerance) << found->text << " It was " << gain_us;
  }
}

TEST(Advice, IsSilentOnAGoodKernel) {
  EXPECT_THAT(AdviceOn({.blocks = 48}, TileLoop{.tile_bytes = 32 * kKB, .calls = 8}), IsEmpty());
  EXPECT_THAT(AdviceOn({}, [](Block&) {}), IsEmpty());
  EXPECT_THAT(AdviceOn({.blocks = 12, .cache = CacheState::kReplay}, LongCodeOnFirstBlock),
              IsEmpty());
}

TEST(Advice, DoesNotAskForWhatTheKernelDoesOrCannotDo) {
  EXPECT_THAT(AdviceOn({.auto_sync = false}, ReadingAScalar(false)), Not(Says("Double buffer")));
  const auto short_tiles = [](uint32_t bytes_used) {
    return AdviceOn({.blocks = 48}, [=](Block& block) {
      block.Buffer(0, bytes_used, {});
      TileLoop{.tiles = 128, .tile_bytes = 4 * kKB, .calls = 16}(block);
    });
  };
  EXPECT_THAT(short_tiles(16 * kKB), Says("longer tiles"));
  EXPECT_THAT(short_tiles(180 * kKB), Not(Says("longer tiles")));
}

TEST(Page, ShowsTheSourceAndWhyEachPipeWaited) {
  const LaunchProfile launch = Time({}, ReadingAScalar(false));
  const Stall longest = Diagnosis(launch).stalls.at(0);
  EXPECT_EQ(longest.pipe + " " + longest.cause, "SCALAR VECTOR");
  // A build with a compiler cache may spell the path from elsewhere.
  LaunchProfile moved = launch;
  for (LineProfile& line : moved.lines) line.file = TIMING_TESTS "/profile_test.cpp";
  EXPECT_THAT(HtmlPage({&moved, 1}),
              AllOf(HasSubstr("Why the pipes waited"),
                    HasSubstr("<code>block.HandOver(Pipe::kVector, Pipe::kScalar);</code>")));
}

TEST(Summary, SaysWhichCallsAreApproximate) {
  const LaunchProfile launch = Time({}, [](Block& block) {
    Instruction call;
    call.kind = InstructionKind::kVector;
    call.pipe = Pipe::kVector;
    call.name = "Sin";
    call.where = {"k.asc", 12};
    call.vector = {VectorClass::kMul, 4, true, 1, 64, VectorForm::kLibraryFirst, true};
    block.Emit(call);
  });
  EXPECT_THAT(SummaryText({&launch, 1}), HasSubstr("Approximate    the time of Sin (k.asc:12)"));
}

TEST(Summary, NamesTheLimitAndTheCostliestLine) {
  const LaunchProfile compute_bound = Time({.blocks = 48}, TileLoop{.calls = 8});
  const Diagnosis diagnosis(compute_bound);
  EXPECT_EQ(diagnosis.totals.limiting_pipe, Pipe::kVector);
  EXPECT_EQ(diagnosis.costly_lines.at(0).line->calls, 48 * 32 * 8);
  EXPECT_NEAR(diagnosis.costly_lines.at(0).per_core_us, 32 * 8 * (22 + 64) / 1800.0, 1e-6);
  EXPECT_THAT(SummaryText({&compute_bound, 1}),
              AllOf(HasSubstr("+/-"), HasSubstr("(modelled)"), HasSubstr("25.17 MB in"),
                    HasSubstr("GB/s"), HasSubstr("Memory floor"), HasSubstr("record_builder.h:")));

  const LaunchProfile memory_bound =
      Time({"910b", 48, CacheState::kCold}, TileLoop{.tiles = 64, .tile_bytes = 64 * kKB});
  EXPECT_THAT(SummaryText({&memory_bound, 1}), HasSubstr("memory bandwidth is the limit"));
}

TEST(BufferNames, AreReadFromTheLineThatMakesThem) {
  constexpr struct {
    const char* source;
    const char* name;
    int line = 1;
    uint16_t call_on_line = 0;
  } kCases[] = {
      {"pipe.InitBuffer(tmp, Max(a, b));", "tmp"},
      {"pipe_->InitBuffer(this->state.in[i % 2], 1, bytes);  // InitBuffer(other, 1)",
       "state.in[i % 2]"},
      {"pipe.InitBuffer(\n    queue_, 1, bytes);", "queue_"},
      {"pipe.InitBuffer(a, 1, n); pipe.InitBuffer(b, n);", "b", 1, 1},
      {"for (int i = 0; i < n; ++i) pipe.InitBuffer(all[i], n);", "all[i]", 1, 5},
      {"const LocalTensor<T> x(kPlace, 0, Count(n)), y{kPlace, 256, n};", "y", 1, 1},
      {"Tile<float> /* wide */ x(TPosition::VECIN, 0, n);", "x"},
      {"const int n = 8;\nLocalTensor<T> x(kPlace, 0, n);", "x", 2},
      {"x_[1] =\n    AscendC::LocalTensor<T>(kPlace, at == 0 ? 0 : 32, n);", "x_[1]", 2},
      {"auto 输入 = allocator.template Alloc<TPosition::VECIN, float, 64>();", "输入"},
      {"Kernel() : x_(TPosition::VECIN, 0, n) {}", "x_"},
      {"int n = 0;\nreturn LocalTensor<T>(TPosition::VECCALC, at, n);", "", 2},
      {"if (a) pipe.InitBuffer(b, 32); else pipe.InitBuffer(c, 32);", ""},
      {"SET_UP(queue, 2, bytes);", ""},
      {"pipe.InitBuffer(", ""},
      {"pipe.InitBuffer(tmp, 32);", "", 9},
  };
  const std::string path = ::testing::TempDir() + "names" + std::to_string(getpid()) + ".asc";
  for (const auto& [source, name, line, call_on_line] : kCases) {
    std::ofstream(path) << source << '\n';
    SourceLines sources;
    EXPECT_EQ(NameOf({.where = {path.c_str(), line}, .call_on_line = call_on_line}, sources), name)
        << source;
  }
  std::remove(path.c_str());
}

TEST(Advice, CallsBuffersThatClashByTheirNames) {
  LaunchProfile launch = Time({}, Adding(0x4000));
  launch.buffers = {{"left", 0, 0x3000, "add.asc", 11}, {"right", 0x3000, 0x5000, "add.asc", 12}};
  EXPECT_THAT(Diagnosis(launch).advice.at(0).text,
              HasSubstr("left (src0) and right from byte 4096 (src1) clash"));
}

std::map<std::string, std::vector<std::string>> CsvLines(Launches launches) {
  std::map<std::string, std::vector<std::string>> files;
  for (const OutputFile& file : VendorCsvFiles(launches)) {
    std::istringstream text(file.text);
    for (std::string line; std::getline(text, line);) files[file.name].push_back(line);
  }
  return files;
}

TEST(Csv, HasARowForEachLaunchAndBlockWhileTheSummaryGroupsThem) {
  const std::vector<LaunchProfile> launches(3, Time({.blocks = 2}, TileLoop{}));
  auto files = CsvLines(launches);
  EXPECT_EQ(files["OpBasicInfo.csv"].at(0),
            "Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,Device Id,Pid,Current Freq,"
            "Rated Freq");
  EXPECT_EQ(files["OpBasicInfo.csv"].size(), 1 + 3);
  for (const char* name : {"PipeUtilization.csv", "Memory.csv", "MemoryUB.csv", "L2Cache.csv",
                           "ArithmeticUtilization.csv", "ResourceConflictRatio.csv"}) {
    EXPECT_THAT(files[name].at(0),
                StartsWith("block_id,sub_block_id,aiv_time(us),aiv_total_cycles,"));
    EXPECT_EQ(files[name].size(), 1 + 3 * 2) << name;
  }
  EXPECT_THAT(files["Memory.csv"].at(1), HasSubstr(",512.000000,")) << "32 tiles of 16 KB";
  EXPECT_THAT(SummaryText(launches), StartsWith("kernel (launch 1 and 2 more alike)"));
}

TEST(Files, KeepAKernelsNameAsText) {
  const char* name = "=k<a, \"b\"></script><img src=x>";
  const LaunchProfile launch = Time({.kernel = name}, [](Block& block) {
    Instruction call;
    call.name = "TPipe";
    call.where = {"</script><b>\xff.asc", 1};
    call.scalar_work = ScalarWork::kPipeSetUp;
    block.Emit(call);
  });
  EXPECT_THAT(CsvLines({&launch, 1})["OpBasicInfo.csv"].at(1),
              StartsWith(R"("'=k<a, ""b""></script><img src=x>",vector,)"));
  EXPECT_THAT(HtmlPage({&launch, 1}), AllOf(HasSubstr("=k&lt;a, &#34;b&#34;&gt;&lt;/script&gt;"),
                                            Not(HasSubstr("<img")), Not(HasSubstr("<b>"))));
  EXPECT_EQ(nlohmann::json::parse(TraceJson({&launch, 1}))["traceEvents"][1]["name"], name);
}

// Perfetto drops spans that overlap on one track.
TEST(Trace, HasSpansThatFollowOneAnotherAndAddUpToTheBusyTime) {
  const std::vector<LaunchProfile> launches(2, Time({.blocks = 3}, TileLoop{.calls = 3}));
  const auto trace = nlohmann::json::parse(TraceJson(launches));
  std::map<int, double> free_at;
  double vector_us = 0;
  for (const auto& event : trace.at("traceEvents")) {
    if (event.at("ph") != "X") continue;
    const double start = event.at("ts");
    const double length = event.at("dur");
    EXPECT_GE(start, free_at[event.at("tid")] - 1e-6) << event;
    free_at[event.at("tid")] = start + length;
    if (event.value("cat", "") == "VECTOR") vector_us += length;
  }
  EXPECT_NEAR(vector_us, 2 * 3 * launches[0].time.vec_us, 0.1);
}

TEST(Timeline, OfALongLaunchReachesItsEndAndKeepsItsBusyTime) {
  const LaunchProfile launch =
      Time({.blocks = 48}, TileLoop{.tiles = 400, .tile_bytes = 512, .calls = 4});
  EXPECT_LE(launch.timeline.size(), 48000);
  std::map<std::pair<uint32_t, Pipe>, double> free_at;
  double vector_us = 0;
  uint64_t vector_calls = 0;
  for (const TimelineSpan& span : launch.timeline) {
    const Pipe pipe = launch.lines[span.line].pipe;
    EXPECT_GE(span.start_us, std::exchange(free_at[{span.block, pipe}], span.end_us) - 1e-9);
    vector_us += pipe == Pipe::kVector ? span.busy_us : 0;
    vector_calls += pipe == Pipe::kVector ? span.count : 0;
  }
  EXPECT_EQ(launch.timeline[0].count, 1);
  EXPECT_EQ(vector_calls, 48 * 400 * 4);
  EXPECT_NEAR(vector_us, 48 * 400 * 4 * (22 + 2) / 1800.0, 1e-6);
  for (uint32_t block = 0; block < 48; ++block)
    EXPECT_NEAR((free_at[{block, Pipe::kMte3}]), launch.blocks[block].end_us, 0.1);
}

}  // namespace
}  // namespace ascsim::testing
