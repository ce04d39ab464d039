// Calls that make a tensor from a smaller one, or from scalars.
#pragma once

#include "ascsim/library/call.h"
#include "ascsim/membase/pipe.h"
#include "ascsim/membase/sync.h"

namespace AscendC {

// The shapes that GetBroadcastTilingInfo was given. The vendor's has further fields, for its own
// use.
struct BroadcastTiling {
  static constexpr uint32_t kMostDimensions = 9;

  uint32_t oriRank;
  uint32_t rank;
  uint32_t dstSize;
  uint32_t srcSize;
  uint32_t oriSrcShape[kMostDimensions];
  uint32_t oriDstShape[kMostDimensions];
};

}  // namespace AscendC

namespace ascsim::library {

// One or two dimensions, of which `axis` grows.
void BroadcastAxis(const Site& site, const Operand& dst, const Operand& src,
                   const uint32_t* dst_shape, const uint32_t* src_shape, int32_t rank,
                   int32_t axis);
void PlanBroadcast(Call call, uint32_t rank, const uint32_t* dst_shape, const uint32_t* src_shape,
                   AscendC::BroadcastTiling& tiling);
void Broadcast(const Site& site, const Operand& dst, const Operand& src,
               const AscendC::BroadcastTiling& tiling);
void Arange(const Site& site, const Operand& dst, const Operand& first, const Operand& step,
            int32_t count);
void FillGlobal(Call call, const GlobalView& dst, const Operand& value, uint64_t count);

}  // namespace ascsim::library

// clang-format cannot tell that each macro ends a declaration.
// clang-format off
namespace AscendC {

#define ASCSIM_BROADCAST_FORM(Name, scratch, ...)                                                  \
  ASCSIM_CALL_FORM(Name, (class T, int32_t kRank, int32_t kAxis, bool = false),                    \
      (ASCSIM_DST_SRC, const uint32_t* dst_shape, __VA_ARGS__), scratch,                           \
      static_assert((kRank == 1 || kRank == 2) && (kAxis == 0 || kAxis == 1),                      \
                    #Name " takes one or two dimensions, and the axis 0 or 1");                    \
      ascsim::library::BroadcastAxis(site, dst.operand(), src.operand(), dst_shape, src_shape,     \
                                     kRank, kAxis))
#define ASCSIM_BROADCAST(Name)                                    \
  ASCSIM_BROADCAST_FORM(Name, nullptr, const uint32_t* src_shape) \
  ASCSIM_BROADCAST_FORM(Name, &scratch.view(), const uint32_t* src_shape, \
                        const LocalTensor<uint8_t>& scratch)
ASCSIM_BROADCAST(Broadcast)
ASCSIM_BROADCAST(BroadCast)
#undef ASCSIM_BROADCAST
#undef ASCSIM_BROADCAST_FORM

template <class T, int = -1, uint32_t* = nullptr, uint32_t* = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* dst_shape, const uint32_t* src_shape,
                            bool /*rows_are_padded*/, BroadcastTiling& tiling, ASCSIM_WHERE) {
  ascsim::library::PlanBroadcast({"GetBroadcastTilingInfo", where}, rank, dst_shape, src_shape,
                                 tiling);
}
ASCSIM_WITHOUT_SCRATCH(Broadcast,
    (class T, int = -1, uint32_t* = nullptr, uint32_t* = nullptr, bool = false),
    (ASCSIM_DST_SRC, const uint32_t* /*dst_shape*/, const uint32_t* /*src_shape*/,
     BroadcastTiling* tiling),
    ascsim::library::Broadcast(site, dst.operand(), src.operand(), *tiling))

#define ASCSIM_ARANGE(Name)                                                                      \
  ASCSIM_WITHOUT_SCRATCH(Name, (class T),                                                        \
      (const LocalTensor<T>& dst, T first, T step, int32_t count),                               \
      ascsim::library::Arange(site, dst.operand(), ascsim::ScalarOperand(first),                 \
                              ascsim::ScalarOperand(step), count))
ASCSIM_ARANGE(Arange)
ASCSIM_ARANGE(ArithProgression)
#undef ASCSIM_ARANGE

#define ASCSIM_FILL_GLOBAL(Name)                                                                 \
  ASCSIM_WITHOUT_SCRATCH(Name, (class T), (GlobalTensor<T>& dst, uint64_t count, T value),       \
      ascsim::library::FillGlobal(site.call, dst.view(), ascsim::ScalarOperand(value), count))
ASCSIM_FILL_GLOBAL(Fill)
ASCSIM_FILL_GLOBAL(InitGlobalMemory)
#undef ASCSIM_FILL_GLOBAL

template <class T>
void InitOutput(GlobalTensor<T> dst, uint32_t count, T value = 0, ASCSIM_WHERE) {
  if (ascsim::IsCubeCore() || count == 0) return;
  // The vendor's does not wait for an earlier call's copy, which is harmless for one value.
  const auto id = GetTPipePtr()->FetchEventID(HardEvent::MTE3_V, where);
  SetFlag<HardEvent::MTE3_V>(id, where);
  WaitFlag<HardEvent::MTE3_V>(id, where);
  ascsim::library::FillGlobal({"InitOutput", where}, dst.view(), ascsim::ScalarOperand(value), count);
}

}  // namespace AscendC
// clang-format on
