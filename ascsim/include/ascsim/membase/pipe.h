// TPipe and the queues, buffers and pools that it hands memory to.
#pragma once

#include <cstdint>

#include "ascsim/membase/sync.h"
#include "ascsim/membase/tensor.h"

namespace AscendC {
class TPipe;
}

namespace ascsim {

inline constexpr int kMostBuffers = 64;

// The two ends of a queue, which decide the pipes that it orders.
struct Route {
  AscendC::TPosition from;
  AscendC::TPosition to;
};

// A range of on-chip memory that hands out buffers. Pool 0 is the TPipe itself.
struct Pool {
  uint32_t id = 0;
  uint32_t begin = 0;
  uint32_t next = 0;
  uint32_t end = 0;
};

class Queue {
 public:
  Queue(Route route, int32_t depth) : route_(route), depth_(depth) {}

  // With no pool, the memory comes from the TPipe.
  void Init(Call call, Pool* pool, uint32_t buffers, uint32_t bytes);
  LocalView Allocate(Call call);
  void Free(Call call, const LocalView& view);
  void Enqueue(Call call, Route route, const LocalView& view);
  // Takes `wanted` if given, else the oldest.
  LocalView Dequeue(Call call, const LocalView* wanted);
  void AwaitFreeEvents(Call call);

  Route route() const { return route_; }
  int32_t queued() const { return queued_; }
  bool HasRoom() const { return queued_ < depth_; }
  bool HasIdleBuffer() const;

 private:
  void RequireInitialized(Call call) const;
  bool Owns(int slot) const;

  Route route_;
  int32_t depth_;
  uint32_t serial_ = 0;  // Marks its buffers; zero before InitBuffer.
  uint8_t buffers_ = 0;
  uint8_t cursor_ = 0;
  uint8_t queued_ = 0;
  uint8_t slots_[kMostBuffers] = {};
  uint8_t order_[kMostBuffers] = {};
};

class BufferSource;

void OpenPipe(Call call, AscendC::TPipe* pipe);
// It is about to hand out memory.
void UsePipe(Call call, const BufferSource* pipe);
void ResetPipe(Call call);
void ClosePipe(Call call, const AscendC::TPipe* pipe, bool drains);
AscendC::TPipe* CurrentPipe();
LocalView InitPlainBuffer(Call call, Pool* pool, AscendC::TPosition position, uint32_t bytes);
LocalView PartOfBuffer(Call call, const LocalView& buffer, uint64_t offset, uint64_t bytes);
// Takes the memory from `parent`, or shares that of `shared`.
Pool InitPool(Call call, Pool* parent, uint32_t bytes, const Pool* shared);
void ResetPool(Call call, Pool& pool);
int8_t FreeEventId(Call call, uint8_t event, bool reserves);
void ReleaseEventId(uint8_t event, int8_t id);
// All of the Unified Buffer above the TPipe's buffers.
LocalView StackBuffer(Call call);

}  // namespace ascsim

namespace AscendC {

template <TPosition kFrom, TPosition kTo, int32_t kDepth, auto kConfig = 0>
class TQueBind {
 public:
  template <class T>
  LocalTensor<T> AllocTensor(ASCSIM_WHERE) {
    return LocalTensor<T>(queue_.Allocate({"AllocTensor", where}));
  }
  template <class T>
  void AllocTensor(LocalTensor<T>& tensor, ASCSIM_WHERE) {
    tensor = AllocTensor<T>(where);
  }
  template <class T>
  void FreeTensor(const LocalTensor<T>& tensor, ASCSIM_WHERE) {
    queue_.Free({"FreeTensor", where}, tensor.view());
  }

  template <class T>
  bool EnQue(const LocalTensor<T>& tensor, ASCSIM_WHERE) {
    return EnQue<kFrom, kTo>(tensor, where);
  }
  template <TPosition kUserFrom, TPosition kUserTo, class T>
  bool EnQue(const LocalTensor<T>& tensor, ASCSIM_WHERE) {
    queue_.Enqueue({"EnQue", where}, {kUserFrom, kUserTo}, tensor.view());
    return true;
  }

  template <class T>
  LocalTensor<T> DeQue(ASCSIM_WHERE) {
    return LocalTensor<T>(queue_.Dequeue({"DeQue", where}, nullptr));
  }
  template <TPosition kUserFrom, TPosition kUserTo, class T>
  LocalTensor<T> DeQue(ASCSIM_WHERE) {
    return DeQue<T>(where);
  }
  template <class T>
  void DeQue(LocalTensor<T>& tensor, ASCSIM_WHERE) {
    queue_.Dequeue({"DeQue", where}, &tensor.view());
  }
  TBufHandle DeQue(ASCSIM_WHERE) {
    return reinterpret_cast<TBufHandle>(DeQue<uint8_t>(where).GetPhyAddr());
  }

  // For a pool of the author's own, as in custom_pool.h. The handle carries the count.
  void InitStartBufHandle(TBufHandle handle, uint8_t buffers, uint32_t /*bytes*/) {
    *handle = buffers;
  }
  template <class CustomPool>
  void InitBufHandle(CustomPool* pool, uint32_t index, TBufHandle handle, uint32_t address,
                     uint32_t bytes, ASCSIM_WHERE) {
    const ascsim::Call call{"InitBufHandle", where};
    ascsim::Pool* rest = pool->ascsim_pool.From(call, index, address, bytes);
    if (index == 0) queue_.Init(call, rest, *handle, bytes);
  }

  bool VacantInQue() const { return queue_.HasRoom(); }
  bool HasTensorInQue() const { return queue_.queued() > 0; }
  int32_t GetTensorCountInQue() const { return queue_.queued(); }
  bool HasIdleBuffer() const { return queue_.HasIdleBuffer(); }
  void FreeAllEvent(ASCSIM_WHERE) { queue_.AwaitFreeEvents({"FreeAllEvent", where}); }

  ascsim::Queue& queue() { return queue_; }

 private:
  ascsim::Queue queue_{{kFrom, kTo}, kDepth};
};

template <TPosition kPosition, int32_t kDepth, auto kConfig = 0>
class TQue
    : public TQueBind<kPosition == TPosition::VECIN ? TPosition::GM : kPosition,
                      kPosition == TPosition::VECOUT ? TPosition::GM : kPosition, kDepth, kConfig> {
};

template <TPosition kPosition = TPosition::LCM>
class TBuf {
 public:
  template <class T>
  LocalTensor<T> Get(ASCSIM_WHERE) {
    return LocalTensor<T>(ascsim::PartOfBuffer({"Get", where}, view_, 0, view_.bytes));
  }
  template <class T>
  LocalTensor<T> Get(uint32_t count, ASCSIM_WHERE) {
    return LocalTensor<T>(ascsim::PartOfBuffer({"Get", where}, view_, 0, count * sizeof(T)));
  }
  template <class T>
  LocalTensor<T> GetWithOffset(uint32_t count, uint32_t offset, ASCSIM_WHERE) {
    return LocalTensor<T>(
        ascsim::PartOfBuffer({"GetWithOffset", where}, view_, offset, count * sizeof(T)));
  }

  // A TBuf accepts the queue calls, and as on a card they order nothing.
  template <class T>
  LocalTensor<T> AllocTensor(ASCSIM_WHERE) {
    return Get<T>(where);
  }
  template <class T>
  LocalTensor<T> DeQue(ASCSIM_WHERE) {
    return Get<T>(where);
  }
  template <class T>
  void EnQue(const LocalTensor<T>& /*tensor*/) {}
  template <class T>
  void FreeTensor(const LocalTensor<T>& /*tensor*/) {}

  void InitStartBufHandle(TBufHandle /*handle*/, uint8_t /*buffers*/, uint32_t /*bytes*/) {}
  template <class CustomPool>
  void InitBufHandle(CustomPool* pool, uint32_t /*index*/, TBufHandle /*handle*/, uint32_t address,
                     uint32_t bytes, ASCSIM_WHERE) {
    const ascsim::Call call{"InitBufHandle", where};
    view_ = ascsim::InitPlainBuffer(call, pool->ascsim_pool.From(call, 0, address, bytes),
                                    kPosition, bytes);
  }

  ascsim::LocalView& view() { return view_; }

 private:
  ascsim::LocalView view_;
};

}  // namespace AscendC

namespace ascsim {

// What TPipe and TBufPool have in common.
class BufferSource {
 public:
  template <class AnyQueue>
  bool InitBuffer(AnyQueue& queue, uint8_t buffers, uint32_t bytes, SourceLine where = Here()) {
    queue.queue().Init({"InitBuffer", where}, pool({"InitBuffer", where}), buffers, bytes);
    return true;
  }
  template <AscendC::TPosition kPosition>
  bool InitBuffer(AscendC::TBuf<kPosition>& buffer, uint32_t bytes, SourceLine where = Here()) {
    buffer.view() =
        InitPlainBuffer({"InitBuffer", where}, pool({"InitBuffer", where}), kPosition, bytes);
    return true;
  }
  template <AscendC::TPosition kPosition>
  bool InitBuffer(AscendC::TBuf<kPosition>&, uint8_t, uint32_t) = delete;  // A TBuf takes no count.
  bool InitBufPool(BufferSource& inner, uint32_t bytes, SourceLine where = Here()) {
    inner.pool_ = InitPool({"InitBufPool", where}, pool({"InitBufPool", where}), bytes, nullptr);
    return true;
  }
  bool InitBufPool(BufferSource& inner, uint32_t bytes, const BufferSource& shared,
                   SourceLine where = Here()) {
    inner.pool_ =
        InitPool({"InitBufPool", where}, pool({"InitBufPool", where}), bytes, &shared.pool_);
    return true;
  }
  template <class CustomPool, class = decltype(CustomPool::ascsim_pool)>
  bool InitBufPool(CustomPool& inner, uint32_t bytes, SourceLine where = Here()) {
    InitBufPool(inner.ascsim_pool, bytes, where);
    inner.ascsim_pool.Rewind();
    return true;
  }

 protected:
  explicit BufferSource(bool is_pipe) : is_pipe_(is_pipe) {}
  Pool* pool(Call call) {
    if (!is_pipe_) return &pool_;
    UsePipe(call, this);
    return nullptr;
  }

 private:
  bool is_pipe_;
  Pool pool_;
};

}  // namespace ascsim

namespace AscendC {

template <TPosition kPosition, uint32_t kBuffers = 4>
class TBufPool : public ascsim::BufferSource {
 public:
  TBufPool() : BufferSource(false) {}
  void Reset(ASCSIM_WHERE) { ascsim::ResetPool({"Reset", where}, *pool({"Reset", where})); }
};

class TPipe : public ascsim::BufferSource {
 public:
  TPipe(ASCSIM_WHERE) : BufferSource(true), where_(where) { Init(where); }
  // It issues instructions, and so may end the launch as any other call can.
  ~TPipe() noexcept(false) { ascsim::ClosePipe({"~TPipe", where_}, this, true); }

  void Init(ASCSIM_WHERE) { ascsim::OpenPipe({"TPipe", where}, this); }
  void Reset(ASCSIM_WHERE) { ascsim::ResetPipe({"Reset", where}); }
  void Destroy(ASCSIM_WHERE) { ascsim::ClosePipe({"Destroy", where}, this, true); }
  void DestroyWithoutPipeAll(ASCSIM_WHERE) {
    ascsim::ClosePipe({"DestroyWithoutPipeAll", where}, this, false);
  }

  TEventID FetchEventID(HardEvent event, ASCSIM_WHERE) {
    return ascsim::FreeEventId({"FetchEventID", where}, static_cast<uint8_t>(event), false);
  }
  template <HardEvent kEvent>
  TEventID FetchEventID(ASCSIM_WHERE) {
    return FetchEventID(kEvent, where);
  }
  template <HardEvent kEvent>
  TEventID AllocEventID(ASCSIM_WHERE) {
    return ascsim::FreeEventId({"AllocEventID", where}, static_cast<uint8_t>(kEvent), true);
  }
  template <HardEvent kEvent>
  void ReleaseEventID(TEventID id) {
    ascsim::ReleaseEventId(static_cast<uint8_t>(kEvent), id);
  }

 private:
  ascsim::SourceLine where_;
};

template <class T, TPosition kPosition>
bool PopStackBuffer(LocalTensor<T>& tensor, ASCSIM_WHERE) {
  tensor = LocalTensor<T>(ascsim::StackBuffer({"PopStackBuffer", where}));
  return true;
}

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return ascsim::CurrentPipe(); }

namespace AscendC {
using ::GetTPipePtr;
}
