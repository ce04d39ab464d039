// The compiler's intrinsics for the 910B's vector core.
#pragma once

#include "ascsim/pointers/instructions.h"

#if ASCSIM_ARCH == 2201

// LoadData2DParams's addrMode. From a namespace of its own, it lets a program declare the name.
namespace ascsim::address_modes {
inline constexpr uint8_t inc = 0;
}
using namespace ascsim::address_modes;

enum class Order_t : uint8_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

// clang-format cannot tell that each table ends a declaration.
// clang-format off
#define ASCSIM_ROW(Name, c_name, operation) ASCSIM_UNARY_INSTRUCTION(Name, operation)
ASCSIM_UNARY_INSTRUCTIONS(ASCSIM_ROW)
#undef ASCSIM_ROW
#define ASCSIM_ROW(Name, c_name, operation) ASCSIM_BINARY_INSTRUCTION(Name, operation)
ASCSIM_BINARY_INSTRUCTIONS(ASCSIM_ROW)
#undef ASCSIM_ROW
#define ASCSIM_ROW(Name, c_name, operation) ASCSIM_SCALAR_INSTRUCTION(Name, operation)
ASCSIM_SCALAR_INSTRUCTIONS(ASCSIM_ROW)
#undef ASCSIM_ROW
#define ASCSIM_ROW(Name, c_name, From, To, ROUNDING) ASCSIM_CONVERSION(Name, From, To, ROUNDING)
ASCSIM_CONVERSIONS(ASCSIM_ROW)
#undef ASCSIM_ROW
#define ASCSIM_ROW(mode, MODE) ASCSIM_COMPARISON(vcmpv_##mode, vcmp_##mode, vcmpvs_##mode, MODE)
ASCSIM_COMPARISONS(ASCSIM_ROW)
#undef ASCSIM_ROW
#define ASCSIM_ROW(Name, c_name, KIND, group) \
  ASCSIM_REDUCTION(Name, KIND, group, AscendC::ReduceOrder::ORDER_ONLY_VALUE, )
ASCSIM_PART_REDUCTIONS(ASCSIM_ROW)
#undef ASCSIM_ROW

ASCSIM_REDUCTION(vcmax, MAX, kRepeat, static_cast<AscendC::ReduceOrder>(order), Order_t order, )
ASCSIM_REDUCTION(vcmin, MIN, kRepeat, static_cast<AscendC::ReduceOrder>(order), Order_t order, )
ASCSIM_BROADCAST_INSTRUCTION(vbrcb)
ASCSIM_GATHER_MASK_INSTRUCTION(vreducev2)

template <class T>
void vcadd(__ubuf__ T* dst, __ubuf__ T* src, uint8_t repeats, uint16_t dst_repeat,
           uint16_t src_block, uint16_t src_repeat, bool accumulates, ASCSIM_WHERE) {
  // clang-format on
  const ascsim::Call call{"vcadd", where};
  if (accumulates) ascsim::NotModelled({"vcadd into the accumulator", where});
  ascsim::ReduceGroups(call, AscendC::ReduceType::SUM, ascsim::ReduceGroup::kRepeat,
                       AscendC::ReduceOrder::ORDER_ONLY_VALUE, ascsim::UnderMask(repeats),
                       ascsim::OperandAt(call, dst, 1, dst_repeat), ASCSIM_STRIDED(src));
}

template <class T>
void vector_dup(__ubuf__ T* dst, ascsim::Exactly<T> value, uint8_t repeats, uint16_t dst_block,
                uint16_t /*src_block*/, uint16_t dst_repeat, uint16_t /*src_repeat*/,
                ASCSIM_WHERE) {
  const ascsim::Call call{"vector_dup", where};
  ascsim::Elementwise(call, ascsim::Operation::kMove, ascsim::UnderMask(repeats),
                      ASCSIM_STRIDED(dst), ascsim::ScalarOperand(value));
}

// In mode 1, src1 holds the bits and the compare register the scalar.
template <class T, class U>
void vsel(__ubuf__ T* dst, __ubuf__ T* src0, __ubuf__ U* src1, uint8_t repeats,
          ASCSIM_THREE_STRIDES, uint8_t mode, ASCSIM_WHERE) {
  const ascsim::Call call{"vsel", where};
  ascsim::Operand other = ASCSIM_STRIDED(src1);
  other.type = ascsim::TypeOf<T>();
  ascsim::SelectLanes(call, static_cast<AscendC::SELMODE>(mode), ascsim::UnderMask(repeats),
                      ASCSIM_STRIDED(dst), mode == 1 ? &other.view : nullptr, ASCSIM_STRIDED(src0),
                      mode == 1 ? ascsim::Operand() : other);
}

template <class T>
void vgather(__ubuf__ T* dst, __ubuf__ uint32_t* offsets, uint32_t table, uint16_t dst_repeat,
             uint8_t repeats, ASCSIM_WHERE) {
  const ascsim::Call call{"vgather", where};
  ascsim::MoveByOffsets(
      call, true, ascsim::UnderMask(repeats), ascsim::OperandAt(call, dst, 1, dst_repeat),
      ascsim::ViewOfShortPointer(call, table), ascsim::ViewOfPointer(call, offsets));
}

inline void set_cmpmask(__ubuf__ void* src, ASCSIM_WHERE) {
  const ascsim::Call call{"set_cmpmask", where};
  ascsim::MoveCompareRegister(call, ascsim::ViewOfPointer(call, src), false);
}
inline void get_cmpmask(__ubuf__ void* dst, ASCSIM_WHERE) {
  const ascsim::Call call{"get_cmpmask", where};
  ascsim::MoveCompareRegister(call, ascsim::ViewOfPointer(call, dst), true);
}
inline int64_t get_rsvd_cnt(ASCSIM_WHERE) { return ascsim::GatheredCount({"get_rsvd_cnt", where}); }
inline int64_t get_acc_val(ASCSIM_WHERE) { return ascsim::AccumulatedBits({"get_acc_val", where}); }
inline void set_mov_pad_val(uint64_t bits, ASCSIM_WHERE) {
  ascsim::SetPadBits({"set_mov_pad_val", where}, bits);
}

#define ASCSIM_BURST_COPY(Name, dst_space, dst_view, src_space, src_view)                          \
  inline void Name(dst_space void* dst, src_space void* src, uint8_t /*sid*/, uint16_t count,      \
                   uint16_t length, uint16_t source_gap, uint16_t destination_gap, ASCSIM_WHERE) { \
    const ascsim::Call call{#Name, where};                                                         \
    ascsim::CopyBytes(call, ascsim::dst_view, ascsim::src_view,                                    \
                      ascsim::Bursts(count, length, source_gap, destination_gap));                 \
  }
ASCSIM_BURST_COPY(copy_gm_to_ubuf, __ubuf__, ViewOfPointer(call, dst), __gm__, ViewOfGlobal(src))
ASCSIM_BURST_COPY(copy_ubuf_to_gm, __gm__, ViewOfGlobal(dst), __ubuf__, ViewOfPointer(call, src))
ASCSIM_BURST_COPY(copy_ubuf_to_ubuf, __ubuf__, ViewOfPointer(call, dst), __ubuf__,
                  ViewOfPointer(call, src))
#undef ASCSIM_BURST_COPY

#define ASCSIM_UNALIGNED_COPIES(bits)                                                              \
  inline void copy_gm_to_ubuf_align_b##bits(                                                       \
      __ubuf__ void* dst, __gm__ void* src, uint8_t /*sid*/, uint16_t count, uint32_t bytes,       \
      uint8_t left, uint8_t right, uint32_t source_gap, uint32_t destination_gap, ASCSIM_WHERE) {  \
    ascsim::CopyInUnaligned({"copy_gm_to_ubuf_align_b" #bits, where}, dst, src, bits / 8,          \
                            {count, bytes, source_gap, destination_gap}, left, right);             \
  }                                                                                                \
  inline void copy_ubuf_to_gm_align_b##bits(__gm__ void* dst, __ubuf__ void* src, uint8_t /*sid*/, \
                                            uint16_t count, uint32_t bytes, uint8_t /*left*/,      \
                                            uint8_t /*right*/, uint32_t source_gap,                \
                                            uint32_t destination_gap, ASCSIM_WHERE) {              \
    ascsim::CopyOutUnaligned({"copy_ubuf_to_gm_align_b" #bits, where}, dst, src, bits / 8,         \
                             {count, bytes, source_gap, destination_gap});                         \
  }
ASCSIM_UNALIGNED_COPIES(8)
ASCSIM_UNALIGNED_COPIES(16)
ASCSIM_UNALIGNED_COPIES(32)
#undef ASCSIM_UNALIGNED_COPIES

#endif
