// What a Matmul object holds between its calls, and what a block's objects share.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "calls/cube/state.h"
#include "library/matmul/engine.h"

namespace ascsim::matmul {

struct State {
  struct Product {
    Problem problem;
    Tile tile;
  };
  struct Result {
    GlobalView place;
    uint64_t bytes;
  };

  Problem problem;
  bool has_tiling = false;
  uint32_t channel = 0;
  std::optional<GlobalView> workspace;

  bool is_iterating = false;
  std::vector<Tile> tiles;
  size_t next_tile = 0;
  std::optional<Sums> sums;  // On a cube core: of the last Iterate.
  // On a vector core: the Iterates that the next GetTensorC adds up. The other vector core's work
  // would overwrite L0C between two requests, so they go to the cube with it.
  std::vector<Product> products;
  bool computes_on_demand = false;  // After an asynchronous Iterate with no workspace.
  std::deque<Result> coming;        // What an asynchronous call leaves in the workspace.
};

struct BlockState {
  Engine engine;
  std::deque<State> objects;
  uint64_t last_serial = 0;
  // Of objects whose operands both vector cores share: the requests that only one has made so far.
  std::deque<std::function<void()>> unpaired[2];
};

inline BlockState& BlockOf(const Core& core) {
  std::shared_ptr<BlockState>& block = CubeStateOf(core).matmul;
  if (!block) block = std::make_shared<BlockState>();
  return *block;
}

}  // namespace ascsim::matmul
