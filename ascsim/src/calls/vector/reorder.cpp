#include "ascsim/membase/reorder.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "calls/common/memory_rules.h"
#include "calls/common/type_rules.h"
#include "calls/vector/vector_call.h"

namespace ascsim {
namespace {

using AscendC::TransposeType;

constexpr size_t kRows = AscendC::NCHW_CONV_ADDR_LIST_SIZE;
constexpr size_t kSortedAtOnce = 32;

// What the sorting calls keep of an element. A half score is in the low bytes.
struct Scored {
  uint32_t score;
  uint32_t index;
};

auto HigherScoreFirst(Type type) {
  return [type](Scored a, Scored b) {
    uint8_t is_higher = 0;
    CompareElements(AscendC::CMPMODE::GT, type, &is_higher, &a.score, &b.score, 1);
    return is_higher != 0;
  };
}

// Where element `column` of row `row` goes among the 16 destination blocks, in bytes.
size_t TransposedPlace(size_t size, size_t row, size_t column, bool high_half) {
  return size == 1 ? column * kBlockBytes + row + (high_half ? kRows : 0)
                   : (column * kRows + row) * size;
}

}  // namespace

void Weave(Call call, bool interleaves, Type type, const LocalView (&dst)[2],
           const LocalView (&src)[2], int32_t count) {
  Core& core = Core::Current();
  RequireType(core, call, type, 0, kAllTypes);
  const size_t size = SizeOf(type);
  VectorCall vector(core, call, Counted(count), size);
  const size_t bytes = count * size;
  std::byte* to[] = {vector.Touch("dst0", dst[0], true, bytes),
                     vector.Touch("dst1", dst[1], true, bytes)};
  const bool is_one_source = src[1].address == src[0].address + bytes;
  const std::byte* from[] = {
      vector.Touch("src0", src[0], false, bytes),
      vector.Touch("src1", src[1], false, bytes, is_one_source ? 1 : kBlockBytes)};
  if (!vector.Issue(VectorClass::kShuffle, IsFloating(type))) return;
  std::vector<std::byte> both(from[0], from[0] + bytes);
  both.insert(both.end(), from[1], from[1] + bytes);
  for (int32_t i = 0; i < 2 * count; ++i) {
    const int32_t source = interleaves ? i % 2 * count + i / 2 : i % count * 2 + i / count;
    std::memcpy(to[i / count] + i % count * size, &both[source * size], size);
  }
}

void TransposeMatrices(Call call, const Operand& dst, const LocalView& src,
                       const AscendC::TransposeParamsExt& params) {
  Core& core = Core::Current();
  if (params.transposeType == TransposeType::TRANSPOSE_TYPE_NONE) return;
  const bool is_square = params.transposeType == TransposeType::TRANSPOSE_ND2ND_B16;
  const TypeSet types = is_square ? kIntegers16 | SetOf(Type::kHalf)
                                  : kIntegers8 | kIntegers16 | kIntegers32 | kFloats;
  RequireType(core, call, dst.type, types, types);
  const uint64_t matrices = is_square ? 1 : params.nSize;
  uint64_t rows = is_square ? kRows : params.cSize;
  uint64_t columns = is_square ? kRows : uint64_t{params.hSize} * params.wSize;
  if (params.transposeType == TransposeType::TRANSPOSE_NHWC2NCHW) std::swap(rows, columns);

  const size_t size = SizeOf(dst.type);
  const uint64_t count = std::min<uint64_t>(matrices * rows * columns, INT32_MAX);
  const KeptMask kept(core);
  VectorCall vector(core, call, Counted(static_cast<int64_t>(count)), size);
  std::byte* to = vector.Touch("dst", dst.view, true, count * size);
  const std::byte* from = vector.Touch("src", src, false, count * size);
  if (!vector.Issue(VectorClass::kShuffle, IsFloating(dst.type))) return;
  const std::vector<std::byte> source(from, from + count * size);
  for (uint64_t i = 0; i < count; ++i) {
    const uint64_t within = i % (rows * columns);
    std::memcpy(to + (i - within + within % columns * rows + within / columns) * size,
                &source[i * size], size);
  }
}

void TransposeBlocks(Call call, Type type, const uint64_t* dst, const uint64_t* src,
                     const AscendC::TransDataTo5HDParams& params) {
  Core& core = Core::Current();
  RequireType(core, call, type, kTypes16And32 | kIntegers8, kTypes16And32 | kIntegers8);
  const uint32_t repeats = params.repeatTimes;
  if (repeats == 0) return;
  std::array<Access, 2 * kRows> lists;
  for (size_t i = 0; i < lists.size(); ++i) {
    const bool is_write = i < kRows;
    const int64_t stride = (is_write ? params.dstRepStride : params.srcRepStride) * kBlockBytes;
    const uint64_t start =
        core.UnifiedOffset(reinterpret_cast<const void*>(is_write ? dst[i] : src[i - kRows]));
    // A single repeat starts one stride in.
    const auto address = static_cast<uint32_t>(
        std::min<uint64_t>(start, core.chip().unified_bytes) + (repeats == 1 ? stride : 0));
    lists[i] = {Space::kUnified, is_write, address,
                kBlockBytes,     1,        0,
                repeats,         stride,   is_write ? "dstList" : "srcList"};
    RequireOperand(core, call, lists[i], {address, 0, LocalView::kUnknownLimit});
  }
  const size_t size = SizeOf(type);
  IssueVector(core, call, lists,
              {VectorClass::kShuffle, static_cast<uint8_t>(size), IsFloating(type), 2 * repeats,
               repeats * kRows * kBlockBytes / size, VectorForm::kRepeat});
  const size_t columns = std::min(kRows, kBlockBytes / size);
  for (uint32_t repeat = 0; repeat < repeats && core.computes_values(); ++repeat) {
    const auto block = [&](size_t i) {
      return core.unified() + lists[i].address + repeat * lists[i].repeat_stride;
    };
    std::byte rows[kRows][kBlockBytes];
    for (size_t row = 0; row < kRows; ++row)
      std::memcpy(rows[row], block(kRows + row), kBlockBytes);
    for (size_t i = 0; i < kRows * columns; ++i) {
      const size_t place = TransposedPlace(size, i / columns, i % columns, params.dstHighHalf);
      const size_t from = i % columns * size + (size == 1 && params.srcHighHalf ? kRows : 0);
      std::memcpy(block(place / kBlockBytes) + place % kBlockBytes, &rows[i / columns][from], size);
    }
  }
}

void SortRuns(Call call, const Operand& dst, const LocalView& score_view,
              const LocalView& index_view, int32_t repeats) {
  Core& core = Core::Current();
  RequireType(core, call, dst.type, kFloats, kFloats);
  const size_t size = SizeOf(dst.type);
  const KeptMask kept(core);
  VectorCall vector(core, call, Counted(int64_t{repeats} * kSortedAtOnce), sizeof(Scored));
  const size_t count = vector.span();
  auto* sorted =
      reinterpret_cast<Scored*>(vector.Touch("dst", dst.view, true, count * sizeof(Scored)));
  const std::byte* scores = vector.Touch("src0", score_view, false, count * size);
  const auto* indices = reinterpret_cast<const uint32_t*>(
      vector.Touch("src1", index_view, false, count * sizeof(uint32_t)));
  if (!vector.Issue(VectorClass::kShuffle, true)) return;
  for (size_t first = 0; first < count; first += kSortedAtOnce) {
    std::array<Scored, kSortedAtOnce> run{};
    for (size_t i = 0; i < run.size(); ++i) {  // By insertion, which is stable and safe with NaN.
      std::memcpy(&run[i].score, scores + (first + i) * size, size);
      run[i].index = indices[first + i];
      for (size_t j = i; j > 0 && HigherScoreFirst(dst.type)(run[j], run[j - 1]); --j)
        std::swap(run[j], run[j - 1]);
    }
    std::copy(run.begin(), run.end(), sorted + first);
  }
}

void MergeRuns(Call call, const Operand& dst, const LocalView (&views)[4],
               const AscendC::MrgSort4Info& info) {
  constexpr const char* kListNames[] = {"src1", "src2", "src3", "src4"};
  Core& core = Core::Current();
  RequireType(core, call, dst.type, kFloats, kFloats);
  if (info.validBit != 3 && info.validBit != 7 && info.validBit != 15) {
    Fail(FindingId::kUnsupportedOnChip, call.where,
         fmt::format("MrgSort takes a validBit of 3, 7 or 15, not {}", info.validBit));
  }
  if (info.ifExhaustedSuspension) core.RequireValues(call.name, call.where);
  const int lists = std::bit_width(info.validBit);
  uint32_t total = 0;
  for (int list = 0; list < lists; ++list) total += info.elementLengths[list];
  const uint32_t repeats = lists == 4 && !info.ifExhaustedSuspension ? info.repeatTimes : 1;

  const KeptMask kept(core);
  VectorCall vector(core, call, Counted(int64_t{total} * repeats), sizeof(Scored));
  const Scored* from[4] = {};
  for (int list = 0; list < lists; ++list) {
    from[list] = reinterpret_cast<const Scored*>(vector.Touch(
        kListNames[list], views[list], false, info.elementLengths[list] * sizeof(Scored),
        sizeof(Scored), repeats, total * sizeof(Scored)));
  }
  std::vector<Scored> merged;
  uint16_t(&taken)[4] = core.registers().merged;
  for (uint32_t start = 0; start < repeats * total; start += total) {
    std::fill_n(taken, 4, 0);
    for (bool goes_on = true; goes_on;) {
      int best = -1;
      for (int list = 0; list < lists; ++list) {
        if (taken[list] == info.elementLengths[list]) continue;
        if (best < 0 || HigherScoreFirst(dst.type)(from[list][start + taken[list]],
                                                   from[best][start + taken[best]]))
          best = list;
      }
      if (best < 0) break;
      merged.push_back(from[best][start + taken[best]++]);
      goes_on = !info.ifExhaustedSuspension || taken[best] < info.elementLengths[best];
    }
  }
  auto* to = reinterpret_cast<Scored*>(
      vector.Touch("dst", dst.view, true, merged.size() * sizeof(Scored)));
  if (vector.Issue(VectorClass::kShuffle, true)) std::copy(merged.begin(), merged.end(), to);
}

uint16_t MergedFrom(int list) { return Core::Current().registers().merged[list]; }

}  // namespace ascsim
