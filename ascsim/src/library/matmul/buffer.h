#pragma once

#include <cstdint>
#include <utility>

#include "calls/sync/sync.h"

namespace ascsim::matmul {

// On-chip memory that one pipe fills and another reads, with the flags between the two.
class Buffer {
 public:
  Buffer() = default;
  // `id` is its own among the buffers between these pipes.
  Buffer(AscendC::TPosition position, uint32_t address, uint32_t bytes, pipe_t writer,
         pipe_t reader, int32_t id)
      : view_{address, bytes, address + bytes, -1, position},
        filled_(EventBetween(writer, reader)),
        emptied_(EventBetween(reader, writer)),
        id_(kFirstId + id) {}

  const LocalView& view() const { return view_; }

  // Before the writer's instructions.
  void Acquire(Core& core, Call call) {
    if (std::exchange(is_released_, false)) IssueFlag(core, call, emptied_, id_, false, true);
  }
  // Between the writer's and the reader's.
  void HandOver(Core& core, Call call) const {
    for (const bool sets : {true, false}) IssueFlag(core, call, filled_, id_, sets, true);
  }
  // After the reader's.
  void Release(Core& core, Call call) {
    Acquire(core, call);
    IssueFlag(core, call, emptied_, id_, true, true);
    is_released_ = true;
  }

 private:
  static constexpr int32_t kFirstId = 16;  // Clear of those that a kernel can use.

  LocalView view_;
  uint8_t filled_ = 0;
  uint8_t emptied_ = 0;
  int32_t id_ = 0;
  bool is_released_ = false;
};

}  // namespace ascsim::matmul
