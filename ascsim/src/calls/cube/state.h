// The cube core's registers, and its small buffers that no tensor can name.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "ascsim/cube/image.h"
#include "ascsim/cube/results.h"
#include "core/block_memory.h"
#include "core/core.h"
#include "core/state_watch.h"

namespace ascsim {

class CubeService;
namespace matmul {
struct BlockState;
}

// A byte of these buffers belongs to so many bytes of L0A or L0B.
inline constexpr uint32_t kBytesPerMicroscale = 16;
inline constexpr uint32_t kBytesPerSparseIndex = 4;

struct CubeState {
  ImageShape images[2];  // Left and right.
  uint64_t image_padding = 0;
  uint32_t image_boundary = 0;
  AscendC::LoadDataRepeatParamWithStride image_repeat;

  uint64_t fractal_strides = 0;

  bool rounds_to_hf32 = false;
  bool hf32_ties_go_to_even = true;
  std::array<uint8_t, 4096> microscales[2] = {};  // Left and right.
  std::array<uint8_t, 16384> sparse_indices = {};

  uint64_t result_scale = 0;
  LocalView result_scales;
  AscendC::Nz2NdParams result_batch;

  std::shared_ptr<CubeService> service;
  std::shared_ptr<matmul::BlockState> matmul;
};

// Only in a launch with cube cores.
inline CubeState& CubeStateOf(const Core& core) {
  std::shared_ptr<CubeState>& state = core.block_memory().cube_state;
  if (!state) state = std::make_shared<CubeState>();
  return *state;
}

// Calls change(state) on a cube core. A vector core has no such registers.
template <class Change>
void ChangeCubeState(Call call, CoreState which, bool to_default, Change change) {
  Core& core = Core::Current();
  if (!core.is_cube()) return;
  core.IssueScalarWork(call, ScalarWork::kSetState);
  core.state().Set(which, call, to_default);
  change(CubeStateOf(core));
}

}  // namespace ascsim
