// A buffer pool of the author's own, which chooses each buffer's address.
#pragma once

#include <cstdint>

#include "ascsim/membase/pipe.h"

namespace ascsim {

class CustomPool : public BufferSource {
 public:
  CustomPool() : BufferSource(false) {}

  void Rewind() {
    cursor = pool({})->begin;
    handles_in_use = 0;
  }
  void Reset(Call call) {
    ResetPool(call, *pool(call));
    Rewind();
  }

  // The pool, set to hand out `address` next. `index` counts a queue's buffers.
  Pool* From(Call call, uint32_t index, uint32_t address, uint32_t bytes) {
    if (index == 0) pool(call)->next = first_ = address;
    if (address != first_ + index * bytes)
      NotModelled({"a queue whose buffers are not side by side", call.where});
    return pool(call);
  }

  uint32_t cursor = 0;
  uint8_t handles_in_use = 0;
  uint8_t handles[256] = {};

 private:
  uint32_t first_ = 0;
};

}  // namespace ascsim

#define EXTERN_IMPL_BUFPOOL(Class, position, buffers)                                  \
 public:                                                                               \
  static constexpr AscendC::TPosition poolPos = position;                              \
  __aicore__ void Init() { ascsim_pool.Rewind(); }                                     \
  __aicore__ void Reset(ASCSIM_WHERE) { ascsim_pool.Reset({"Reset", where}); }         \
  __aicore__ AscendC::TBufHandle GetBufHandle(uint8_t index) {                         \
    return ascsim_pool.handles + index;                                                \
  }                                                                                    \
  __aicore__ uint32_t GetCurAddr() const { return ascsim_pool.cursor; }                \
  __aicore__ void SetCurAddr(uint32_t address) { ascsim_pool.cursor = address; }       \
  __aicore__ uint8_t GetCurBufSize() const { return ascsim_pool.handles_in_use; }      \
  __aicore__ void SetCurBufSize(uint8_t count) { ascsim_pool.handles_in_use = count; } \
  ascsim::CustomPool ascsim_pool
