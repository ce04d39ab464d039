#include "ascsim/library/masking.h"

#include <fmt/format.h>

#include <bit>

#include "library/common/host.h"
#include "library/common/values.h"

namespace ascsim::library {
namespace {

// The mask is cast to half, 4096 elements at a time or more, beside the comparison's bits.
ScratchBytes MaskScratch(uint64_t count, uint64_t packed_mask_bytes) {
  const auto bytes = [&](uint64_t at_once) {
    return std::max<uint64_t>(1024, RoundUp(at_once, 32) * sizeof(half) + 512) +
           RoundUp(packed_mask_bytes, kBlockBytes);
  };
  return {bytes(std::min<uint64_t>(count, 4096)), bytes(count)};
}

ScratchBytes HostsMaskScratch(const AscendC::TensorShape& src0, const AscendC::TensorShape& src1,
                              const AscendC::TensorShape& mask, uint32_t mask_bytes,
                              bool reuses_mask) {
  const Rows rows(src0.GetShapeSize() <= 1 ? src1 : src0);
  const uint64_t count = uint64_t{rows.count} * rows.length;
  return MaskScratch(count,
                     reuses_mask || Rows(mask).length == rows.length ? 0 : count * mask_bytes);
}

ScratchBytes DropOutScratch(uint64_t count) {
  return {2 * kRepeatBytes, 2 * sizeof(float) * count};
}

// A condition for each of `columns` bits of each row, lowest first.
Values Unpacked(const Values& bytes, uint32_t rows, uint32_t columns) {
  Values bits = bytes.routine->Allocate(Type::kUint8, rows, columns);
  bits.id = bytes.id;
  for (size_t i = 0; i < bits.size() && bits.has_data(); ++i) {
    const size_t column = i % columns;
    bits.begin<uint8_t>()[i] =
        bytes.begin<uint8_t>()[i / columns * bytes.columns + column / 8] >> column % 8 & 1;
  }
  return bits;
}

// Philox 4x32, of Salmon, Moraes, Dror and Shaw (2011).
std::array<uint32_t, 4> PhiloxBlock(std::array<uint32_t, 4> x, std::array<uint32_t, 2> key,
                                    uint32_t rounds) {
  for (uint32_t round = 0; round < rounds; ++round) {
    const uint64_t first = uint64_t{0xD2511F53} * x[0];
    const uint64_t second = uint64_t{0xCD9E8D57} * x[2];
    x = {static_cast<uint32_t>(second >> 32) ^ x[1] ^ key[0], static_cast<uint32_t>(second),
         static_cast<uint32_t>(first >> 32) ^ x[3] ^ key[1], static_cast<uint32_t>(first)};
    key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
  }
  return x;
}

std::array<uint32_t, 4> Advanced(const AscendC::PhiloxCounter& counter, uint64_t steps) {
  std::array<uint32_t, 4> sum{};
  for (size_t word = 0; word < sum.size(); ++word) {
    steps += counter[word];
    sum[word] = static_cast<uint32_t>(steps);
    steps >>= 32;
  }
  return sum;
}

}  // namespace

void SelectByMask(const Site& site, const Operand& dst, const Operand& if_zero,
                  const Operand& otherwise, const Operand& mask,
                  const AscendC::SelectWithBytesMaskShapeInfo& shape, bool reuses_mask) {
  constexpr TypeSet kMasks = kIntegers & ~kIntegers64;
  RequireTypes(site, dst.type, kFloats, kFloats);
  RequireTypes(site, mask.type, kMasks, kMasks);
  Perform(site, InPlace::kAllowed, [&](Routine& routine) {
    const Layout rows(shape.firstAxis, shape.srcLastAxis);
    RequireWholeBlocks(site, "a srcLastAxis", shape.srcLastAxis, dst.type);
    RequireWholeBlocks(site, "a maskLastAxis", shape.maskLastAxis, mask.type);
    RequireRange(site, "a srcLastAxis", shape.srcLastAxis, 1, shape.maskLastAxis);
    const uint64_t count = uint64_t{rows.rows} * rows.columns;
    const bool packs = shape.maskLastAxis != shape.srcLastAxis && !reuses_mask;
    if (!HasRegisters())
      routine.NeedScratch(MaskScratch(count, packs ? count * SizeOf(mask.type) : 0));
    const Values flags = routine.Read("mask", mask, {rows.rows, rows.columns, shape.maskLastAxis});
    const Values first = routine.Read("src0", if_zero, rows);
    routine.Write("dst", dst,
                  Select(Equal(flags, 0), first, routine.Read("src1", otherwise, rows)));
  });
}

void DropOut(const Site& site, const Operand& dst, const Operand& src, const Operand& mask,
             float kept_share, const AscendC::DropOutShapeInfo& shape, uint32_t mode) {
  RequireTypes(site, src.type, kFloats, kFloats | kBfloats);
  Perform(site, InPlace::kAllowed, [&](Routine& routine) {
    const auto [rows, columns, mask_pitch] = shape;
    RequireRange(site, "a dropOutMode", mode, 0, 4);
    RequireRange(site, "a srcLastAxis", columns, 1, UINT32_MAX);
    if (!(kept_share > 0 && kept_share <= 1)) {
      Refuse(site, FindingId::kOutOfBounds,
             fmt::format("is given a keepProb of {}, which must be above 0 and at most 1",
                         kept_share));
    }
    const bool has_bits = mode == 0 ? mask_pitch < columns : mode >= 3;
    const bool is_dense =
        mode == 0 ? mask_pitch * (has_bits ? 8 : 1) == columns : mode == 2 || mode == 3;
    const uint32_t row_bytes = has_bits ? CeilDiv(columns, 8) : columns;
    if (!is_dense) RequireRange(site, "a maskLastAxis", mask_pitch, row_bytes, UINT32_MAX);
    const Values x = routine.Read("src", src, {rows, columns});
    if (!HasRegisters()) routine.NeedScratch(has_bits ? kRepeatBytes : DropOutScratch(x.size()));
    const Layout flags = !is_dense  ? Layout(rows, row_bytes, mask_pitch)
                         : has_bits ? Layout(CeilDiv(x.size(), 8))
                                    : Layout(rows, columns);
    const Values bytes = routine.Read("mask", mask, flags);
    const Values kept =
        has_bits ? Select(Reshape(Unpacked(bytes, bytes.rows, is_dense ? x.size() : columns), rows,
                                  columns),
                          x, 0)
                 : x * Cast(x.type, bytes);
    routine.Write("dst", dst, kept * (1 / kept_share));
  });
}

void Philox(const Site& site, const Operand& dst, uint32_t rounds, const AscendC::PhiloxKey& key,
            const AscendC::PhiloxCounter& counter, AscendC::PhiloxRandomParams shape) {
  RequireTypes(site, dst.type, 0, kIntegers32 | SetOf(Type::kFloat));
  Perform(site, InPlace::kAllowed, [&](Routine& routine) {
    RequireRange(site, "a column", shape.column, 0, shape.stride);
    if (shape.row > 1 && (shape.column % 4 != 0 || shape.stride % 4 != 0))
      Refuse(site, FindingId::kMisaligned, "takes a column and a stride that are multiples of 4");
    Values words = routine.Allocate(dst.type, shape.row, shape.column);
    words.id = 0;
    // A round of two products and six more instructions works on four numbers.
    for (uint32_t step = 0; step < 2 * rounds; ++step) {
      const Values before = words;
      routine.Record(step % 4 == 0 ? VectorClass::kMul : VectorClass::kAdd, words, {&before});
    }
    for (size_t i = 0; i < words.size() && words.has_data(); i += 4) {
      const uint64_t place = i / shape.column * shape.stride + i % shape.column;
      auto block = PhiloxBlock(Advanced(counter, place / 4), {key[0], key[1]}, rounds);
      // A float takes 23 of the bits, as the fraction of a number from 1 to 2, less 1.
      for (uint32_t& word : block) {
        if (dst.type == Type::kFloat)
          word = std::bit_cast<uint32_t>(static_cast<float>(word & 0x7FFFFF) * 0x1p-23F);
      }
      std::copy_n(block.begin(), std::min(block.size(), words.size() - i),
                  words.begin<uint32_t>() + i);
    }
    routine.Write("dst", dst, words);
  });
}

}  // namespace ascsim::library

namespace AscendC {

#define SIZES_OF_MASKING(Name)                                                                     \
  void Get##Name##MaxMinTmpSize(const TensorShape& src0, const TensorShape& src1, uint32_t,        \
                                const TensorShape& mask, uint32_t mask_bytes, bool reuses_mask,    \
                                ASCSIM_MOST_LEAST) {                                               \
    ascsim::library::HostsMaskScratch(src0, src1, mask, mask_bytes, reuses_mask)                   \
        .Give(most, least);                                                                        \
  }                                                                                                \
  uint32_t Get##Name##MaxTmpSize(const TensorShape& src0, const TensorShape& src1, uint32_t,       \
                                 const TensorShape& mask, uint32_t mask_bytes, bool reuses_mask) { \
    return ascsim::library::HostsMaskScratch(src0, src1, mask, mask_bytes, reuses_mask).most;      \
  }                                                                                                \
  uint32_t Get##Name##MinTmpSize(const TensorShape& src0, const TensorShape& src1, uint32_t,       \
                                 const TensorShape& mask, uint32_t mask_bytes, bool reuses_mask) { \
    return ascsim::library::HostsMaskScratch(src0, src1, mask, mask_bytes, reuses_mask).least;     \
  }
SIZES_OF_MASKING(Select)
SIZES_OF_MASKING(SelectWithBytesMask)
#undef SIZES_OF_MASKING

uint32_t GetDropOutMaxTmpSize(const TensorShape& shape, uint32_t /*element_bytes*/,
                              bool /*reuses_source*/) {
  return ascsim::library::DropOutScratch(shape.GetShapeSize()).most;
}

uint32_t GetDropOutMinTmpSize(const TensorShape& shape, uint32_t /*element_bytes*/,
                              bool /*reuses_source*/) {
  return ascsim::library::DropOutScratch(shape.GetShapeSize()).least;
}

void GetDropOutMaxMinTmpSize(const TensorShape& shape, uint32_t /*element_bytes*/,
                             bool /*reuses_source*/, ASCSIM_MOST_LEAST) {
  ascsim::library::DropOutScratch(shape.GetShapeSize()).Give(most, least);
}

}  // namespace AscendC
