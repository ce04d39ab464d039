// Brings one operand to the cube: through panels in L1, each a base block wide and some base
// blocks deep, to L0A or L0B. "Across" is along m for A, and along n for B.
#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "library/matmul/buffer.h"
#include "library/matmul/problem.h"

namespace ascsim::matmul {

class Feeder {
 public:
  // Takes its panels from the top of L1's first `l1_end` bytes, and lowers that.
  Feeder(const Core& core, Call call, const Problem& problem, bool is_right, int64_t& l1_end);

  // Whether its loads transpose, and so move whole squares.
  bool Transposes(const Problem& problem) const;
  // Copies in the panel of this base block, unless it is there.
  void Fetch(Core& core, Call call, const Problem& problem, uint32_t across, uint32_t k);
  // Then loads the block, `width` wide. The caller releases the buffer.
  Buffer& Load(Core& core, Call call, const Problem& problem, uint32_t width, uint32_t k);
  // Waits until all of its buffers are free, and forgets what they hold.
  void Settle(Core& core, Call call);

 private:
  struct Panel {
    Buffer buffer;
    std::tuple<uint64_t, uint32_t, uint32_t> contents{};  // The serial, and where it starts.
  };
  // A part of the operand, in elements.
  struct Window {
    uint32_t first_across, first_k, across, depth;
  };

  const MatrixType& TypeIn(const Problem& problem) const;
  const Matrix& MatrixIn(const Problem& problem) const;
  const Matrix& MicroscalesIn(const Problem& problem) const;
  uint32_t AcrossIn(const Problem& problem) const;
  bool IsSparse(const Problem& problem) const;
  uint32_t RowsInL1(const Problem& problem, const Window& window) const;
  void CopyPanel(Call call, const Problem& problem, const LocalView& dst) const;
  void CopyMicroscales(Call call, const Problem& problem, const LocalView& dst) const;
  void CopyIndices(Call call, const Problem& problem, const LocalView& dst) const;
  void LoadBlock(const Core& core, Call call, const Problem& problem, const LocalView& dst,
                 const LocalView& src, uint32_t l1_rows, const Window& block) const;

  bool is_right_;
  uint32_t base_across_;
  uint32_t base_k_;
  uint32_t step_k_ = 1;
  uint32_t matrix_bytes_ = 0;  // Of a panel; its scales or indices follow.
  std::vector<Panel> panels_;
  std::vector<Buffer> blocks_;
  size_t next_panel_ = 0;
  size_t next_block_ = 0;
  Panel* current_ = nullptr;
  Window window_{};  // Of the current panel.
  bool is_fresh_ = false;
};

}  // namespace ascsim::matmul
