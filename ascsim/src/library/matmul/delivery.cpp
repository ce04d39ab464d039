#include "library/matmul/delivery.h"

#include <fmt/format.h>

#include <utility>

#include "calls/cube/fractals.h"
#include "calls/cube/service.h"
#include "library/matmul/schedule.h"

namespace ascsim::matmul {
namespace {

bool IsJoint(const Core& core, const State& state) {
  const Description& description = *state.problem.description;
  return description.a.is_shared && description.b.is_shared && core.launch().mix.vector == 2;
}

}  // namespace

void Submit(Core& core, Call call, State& state, Job job, bool replies, bool follows_vector_work) {
  if (core.is_cube()) return job(core, BlockOf(core).engine);
  const uint32_t client = CubeService::ClientOf(core);
  const uint32_t channel = state.channel;
  const bool is_joint = IsJoint(core, state);
  CubeService& service = CubeService::Of(core);
  service.Expect(core, channel);
  const auto run = [=, job = std::move(job)](Core& cube) {
    BlockState& block = BlockOf(cube);
    const auto finish = [=, &cube, &block] {
      // Of a pair of requests, the first vector core's says what to do.
      if (!is_joint || client == 0) job(cube, block.engine);
      if (replies) CubeService::Reply(cube, call, client, channel);
    };
    if (!is_joint) return finish();
    block.unpaired[client].emplace_back(finish);
    if (block.unpaired[1 - client].empty()) return;
    for (auto& requests : block.unpaired) {
      requests.front()();
      requests.pop_front();
    }
  };
  service.Post(core, call, run, follows_vector_work);
}

uint32_t BytesOfC(const Problem& problem) { return problem.description->c.element.bits / 8; }

uint64_t SpanOf(const Problem& problem, const Tile& shape, bool is_sequential) {
  const CubeFormat format = problem.description->c.format;
  const uint64_t width = PitchOfC(problem, shape, true);
  const uint64_t height = is_sequential ? shape.rows : problem.tiling.M;
  return BytesOfC(problem) *
         (format == CubeFormat::ND || format == CubeFormat::ND_ALIGN
              ? (shape.rows - 1) * PitchOfC(problem, shape, is_sequential) + width
              : height * RoundUp(width, kFractalRows));
}

void CopyToUnified(Core& core, Call call, const LocalView& dst, const GlobalView& src,
                   CopyShape shape) {
  shape.is_padded = true;
  CopyBytes(call, dst, src, shape);
  OrderPipes(core, call, PIPE_MTE2, PIPE_V);
}

void Deliver(Core& core, Call call, State& state, const Output& output, Reply reply,
             const Written& written, const JobWithResults& work) {
  Target target{output, std::nullopt};
  const bool is_unified =
      output.place.is_local && SpaceOf(output.place.local.position) == Space::kUnified;
  const bool is_staged = is_unified && !core.features().has_paths_to_unified;
  if (is_staged && core.is_cube()) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("{} runs on the cube core, which cannot write the Unified Buffer on {}",
                     call.name, core.chip().name),
         "write to global memory, or call it from a vector core, without ASCENDC_CUBE_ONLY");
  }
  const CopyShape& runs = written.runs;
  if (is_staged) {
    target.place.is_local = false;
    target.place.global = CubeService::Of(core).Borrow(
        core, call, written.offset + runs.runs * (runs.run_bytes + runs.source_gap));
    reply = Reply::kAwaited;
  } else if (is_unified) {
    target.client = core.is_cube() ? 0 : CubeService::ClientOf(core);
    target.place.local.slot = -1;
  } else if (output.place.is_local && !core.is_cube()) {
    target.place.local = CubeService::Of(core).InL1(core, call, output.place.local);
  }
  const bool is_in_l1 = output.place.is_local && !is_unified;
  const auto job = [=](Core& cube, Engine& engine) {
    if (is_in_l1) OrderPipes(cube, call, PIPE_MTE1, PIPE_FIX);
    work(cube, engine, target);
    if (is_in_l1) OrderPipes(cube, call, PIPE_FIX, PIPE_MTE1);
  };
  Submit(core, call, state, job, reply != Reply::kNone, is_unified && !is_staged);
  if (!core.is_cube() && reply == Reply::kAwaited)
    CubeService::Of(core).AwaitReply(core, call, state.channel);
  if (is_staged) {
    CopyToUnified(core, call, output.place.local.Advanced(written.offset),
                  Advanced(target.place.global, written.offset), runs);
  }
}

Written WrittenBy(Call call, const Problem& problem, const Tile& tile, const Output& output) {
  const uint64_t pitch = PitchOfC(problem, tile, output.is_sequential) * BytesOfC(problem);
  const uint64_t row_bytes = PitchOfC(problem, tile, true) * BytesOfC(problem);
  const CubeFormat format = problem.description->c.format;
  const bool is_by_rows = format == CubeFormat::ND || format == CubeFormat::ND_ALIGN;
  if (is_by_rows && !output.is_sequential && pitch % kBlockBytes == 0 &&
      row_bytes % kBlockBytes == 0) {
    const auto gap = static_cast<int64_t>(pitch - row_bytes);
    return {tile.m * pitch * problem.tiling.baseM +
                uint64_t{tile.n} * problem.tiling.baseN * BytesOfC(problem),
            {1, tile.rows, row_bytes, gap, gap}};
  }
  if (output.place.is_local && !output.is_sequential && tile.m + tile.n > 0) {
    NotModelled(
        {"GetTensorC to its place in a C in the Unified Buffer whose rows are not whole blocks",
         call.where});
  }
  return {0, {1, 1, SpanOf(problem, tile, output.is_sequential)}};
}

void Share(Core& core, Call call, Input input, const Problem& problem, Matrix& matrix) {
  CubeService& service = CubeService::Of(core);
  if (SpaceOf(matrix.local.position) == Space::kL1) {
    matrix.local = service.InL1(core, call, matrix.local);
    return;
  }
  matrix.global = service.Stage(core, call, matrix.local);
  matrix.is_local = false;
  if (input != Input::kA && input != Input::kB) return;
  // It holds just this core's part, whatever the whole shape is.
  const bool is_left = input == Input::kA;
  matrix.rows = is_left ? problem.tiling.singleCoreM : problem.tiling.singleCoreK;
  matrix.columns = is_left ? problem.tiling.singleCoreK : problem.tiling.singleCoreN;
  if (matrix.is_transposed) std::swap(matrix.rows, matrix.columns);
  if (core.features().has_paths_to_unified) {
    const MatrixType& type = is_left ? problem.description->a : problem.description->b;
    matrix.columns = RoundUp(matrix.columns, ColumnsOfFractal(type.element.bits));
  }
}

}  // namespace ascsim::matmul
