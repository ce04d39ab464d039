// Sort and TopK on plain values. The order is found on the host, and timed as rounds of merges or
// as a radix sort's rounds of one byte each.
#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "ascsim/library/sorting.h"
#include "library/common/host.h"
#include "library/common/values.h"

namespace ascsim::library {
namespace {

using AscendC::SortType;
using AscendC::TopKAlgo;
using AscendC::TopKMode;

constexpr uint32_t kSortedRun = 32;
constexpr uint64_t kBucketBytes = 512;

// Which element comes first: the lower key. NaN is above infinity, and the zeros are equal.
std::vector<uint64_t> KeysOf(const Values& x, bool descends, bool puts_nan_first) {
  std::vector<uint64_t> keys(x.size());
  constexpr uint64_t kMiddle = uint64_t{1} << 63;
  if (IsFloating(x.type)) {
    std::vector<float> numbers(x.size());
    x.type == Type::kFloat
        ? void(std::copy_n(x.begin<float>(), x.size(), numbers.begin()))
        : Widen(x.type == Type::kHalf, numbers.data(), x.begin<uint16_t>(), x.size());
    std::ranges::transform(numbers, keys.begin(), [&](float number) {
      if (std::isnan(number)) return puts_nan_first && !descends ? 0 : ~uint64_t{0};
      const uint64_t size = std::bit_cast<uint32_t>(std::abs(number));
      return number < 0 ? kMiddle - size : kMiddle + size;
    });
  } else {
    VisitInteger(x.type, [&]<class Integer>(Integer) {
      for (size_t i = 0; i < keys.size(); ++i)
        keys[i] = static_cast<uint64_t>(+x.begin<Integer>()[i]) +
                  (std::is_signed_v<Integer> ? kMiddle : 0);
    });
  }
  if (descends) std::ranges::transform(keys, keys.begin(), std::bit_not());
  return keys;
}

struct Ranking {
  bool descends;
  bool by_radix;
  bool puts_nan_first;
};

// For each row, the columns of its first `kept` elements in order.
Values Rank(const Values& x, uint32_t kept, Ranking ranking) {
  Routine& routine = *x.routine;
  Values order = routine.Allocate(Type::kUint32, x.rows, kept);
  order.id = x.id;
  const auto record = [&](VectorClass operation, uint64_t lanes) {
    const Values before = order;
    routine.Record(operation, order, {&before}, lanes);
  };
  if (ranking.by_radix) {
    for (size_t byte = 0; byte < SizeOf(x.type); ++byte) {
      for (const VectorClass operation :
           {VectorClass::kAdd, VectorClass::kReduce, VectorClass::kGather, VectorClass::kGather})
        record(operation, x.size());
    }
  } else {
    // A pair is two lanes.
    for (uint64_t run = kSortedRun / 4; run < std::max(x.columns, kSortedRun); run *= 4)
      record(VectorClass::kShuffle, 2 * x.rows * RoundUp(x.columns, kSortedRun));
  }
  if (!order.has_data()) return order;
  const std::vector<uint64_t> keys = KeysOf(x, ranking.descends, ranking.puts_nan_first);
  std::vector<uint32_t> columns(x.columns);
  for (size_t row = 0; row < x.rows; ++row) {
    std::iota(columns.begin(), columns.end(), 0);
    std::ranges::stable_sort(columns, {},
                             [&](uint32_t column) { return keys[row * x.columns + column]; });
    std::copy_n(columns.begin(), kept, order.begin<uint32_t>() + row * kept);
  }
  return order;
}

// One row of `x` serves all.
Values InOrder(const Values& x, const Values& order) {
  Values source = x;
  source.id = order.id;
  return Rearrange(VectorClass::kShuffle, source, order.rows, order.columns, [&](size_t i) {
    return (x.rows == 1 ? 0 : i / order.columns * x.columns) + order.begin<uint32_t>()[i];
  });
}

uint64_t SortScratch(uint64_t count, uint64_t size, uint64_t index_size,
                     const AscendC::SortConfig& config, bool reuses_source) {
  if (config.type == SortType::MERGE_SORT) return 8 * count;
  const bool makes_indices = config.hasDstIndex && !config.hasSrcIndex;
  const uint64_t copies = reuses_source ? 0 : size + (config.hasSrcIndex ? index_size : 0);
  const uint64_t for_each =
      size == 1 ? (makes_indices ? 5 : 7) : 7 + copies + (makes_indices ? 4 : 0);
  return for_each * RoundUp(count, kSortedRun) + kBucketBytes;
}

// By merging. A row's pairs lie there twice, or in the small mode all rows' once.
uint64_t TopKScratch(uint64_t inner, uint64_t outer, bool has_indices, TopKMode mode,
                     bool is_largest, bool has_registers) {
  const uint64_t for_indices = has_indices ? 0 : sizeof(int32_t);
  if (mode == TopKMode::TOPK_NORMAL) return (16 + for_indices) * inner;
  return (8 + for_indices) * inner * outer +
         (has_registers ? 0 : 2 * kBlockBytes + (is_largest ? 0 : sizeof(float) * inner * outer));
}

}  // namespace

void Sort(const Site& site, const Indexed& dst, const Indexed& src, uint32_t count,
          const AscendC::SortConfig& config, bool reuses_source) {
  const bool by_radix = config.type == SortType::RADIX_SORT;
  const AscendC::SortConfig planned{config.type, config.isDescend,
                                    src.indices.kind != Operand::kAbsent,
                                    dst.indices.kind != Operand::kAbsent};
  Require3510(Core::Current(), site.call, " with a count");
  RequireTypes(site, src.values.type, 0, by_radix ? kAllTypes : kFloats);
  if (planned.hasSrcIndex)
    RequireTypes(site, src.indices.type, 0,
                 by_radix ? kIntegers32 | kIntegers64 : SetOf(Type::kUint32));
  Perform(site, InPlace::kRefused, [&](Routine& routine) {
    if (count == 0) return;
    if (!by_radix && count % kSortedRun != 0)
      Refuse(site, FindingId::kMisaligned, "with MERGE_SORT takes a multiple of 32 elements");
    routine.NeedScratch(SortScratch(count, SizeOf(src.values.type),
                                    planned.hasSrcIndex ? SizeOf(src.indices.type) : 0, planned,
                                    reuses_source));
    const Values x = routine.Read("src", src.values, count);
    const Values order = Rank(x, count, {config.isDescend, by_radix, false});
    routine.Write("dst", dst.values, InOrder(x, order));
    if (!planned.hasDstIndex) return;
    routine.Write(
        "dstIndex", dst.indices,
        planned.hasSrcIndex ? InOrder(routine.Read("srcIndex", src.indices, count), order) : order);
  });
}

void TopK(const Site& site, const Indexed& dst, const Indexed& src, const Operand& finished,
          const AscendC::TopKInfo& shape, const TopKOptions& options) {
  const bool by_radix = options.config.algo == TopKAlgo::RADIX_SELECT;
  const bool is_small = options.mode == TopKMode::TOPK_NSMALL;
  const bool has_indices = src.indices.kind != Operand::kAbsent;
  const bool is_largest = options.config.order == AscendC::TopKOrder::UNSET
                              ? options.is_largest
                              : options.config.order == AscendC::TopKOrder::LARGEST;
  if (by_radix) RequireRegisters(site);
  RequireTypes(site, src.values.type, kFloats, by_radix ? kAllTypes : kFloats);
  Perform(site, InPlace::kSurvived, [&](Routine& routine) {
    RequireRange(site, "an outter", shape.outter, 1, INT32_MAX);
    RequireRange(site, "an inner", shape.inner, kSortedRun,
                 is_small   ? kSortedRun
                 : by_radix ? INT32_MAX
                            : 4096);
    if (shape.inner % kSortedRun != 0)
      Refuse(site, FindingId::kMisaligned, "takes an inner that is a multiple of 32");
    RequireRange(site, "an n", shape.n, 1, shape.inner);
    RequireRange(site, "a k", options.k, 1, shape.n);
    const auto rows = static_cast<uint32_t>(shape.outter);
    const auto n = static_cast<uint32_t>(shape.n);
    const auto inner = static_cast<uint32_t>(shape.inner);
    const auto k = static_cast<uint32_t>(options.k);
    const size_t size = SizeOf(src.values.type);
    routine.NeedScratch(
        by_radix ? size * inner + std::max<uint64_t>(4 * inner, kBucketBytes)
                 : TopKScratch(inner, rows, has_indices, options.mode, is_largest, HasRegisters()));
    const Values x = routine.Read("src", src.values, {rows, n, inner});
    const Values order = Rank(x, k, {is_largest, by_radix, true});
    Values indices =
        has_indices
            ? InOrder(routine.Read("srcIndex", src.indices, {is_small ? rows : 1, n, inner}), order)
            : Cast(Type::kInt32, order);
    if (finished.kind != Operand::kAbsent)
      indices = Select(Unequal(routine.Read("finish", finished, {rows, 1}), 0), n, indices);
    const auto rows_of = [&](const Operand& result) {
      return Layout(rows, k, is_small ? k : RoundUp(k, BlockOf(SizeOf(result.type))));
    };
    routine.Write("dstValue", dst.values, InOrder(x, order), rows_of(dst.values));
    routine.Write("dstIndex", dst.indices, indices, rows_of(dst.indices));
  });
}

}  // namespace ascsim::library

namespace AscendC {

void GetSortMaxMinTmpSize(const TensorShape& shape, TensorDataType type, TensorDataType index_type,
                          bool reuses_source, const SortConfig& config, ASCSIM_MOST_LEAST) {
  using namespace ascsim::library;
  most = least =
      SortScratch(shape.GetShapeSize(), BytesOf(type), BytesOf(index_type), config, reuses_source);
}

bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC& /*platform*/, int32_t inner,
                          int32_t outer, bool /*reuses_source*/, bool has_indices, TopKMode mode,
                          bool is_largest, uint32_t /*element_bytes*/, ASCSIM_MOST_LEAST) {
  using namespace ascsim::library;
  most = least = TopKScratch(inner, outer, has_indices, mode, is_largest, HostPlansForRegisters());
  return true;
}

// By radix: the keys, the buckets, and what it takes to sort the k that are kept.
bool GetTopKMaxMinTmpSize(int32_t inner, int32_t outer, int32_t k, bool reuses_source,
                          bool has_indices, TopKMode mode, bool is_largest, TensorDataType type,
                          const TopKConfig& config, ASCSIM_MOST_LEAST) {
  using namespace ascsim::library;
  const uint64_t size = BytesOf(type);
  const uint64_t count = inner;
  const bool is_unsigned = type == ge::DT_UINT8 || type == ge::DT_UINT16 || type == ge::DT_UINT32 ||
                           type == ge::DT_UINT64;
  uint64_t bytes =
      size * std::max<uint64_t>(count, size == 8 ? 256 : 0) + std::max(4 * count, kBucketBytes);
  if (!reuses_source && !(is_unsigned && is_largest)) bytes += size * count;
  if (!has_indices) bytes += sizeof(int32_t) * count * (mode == TopKMode::TOPK_NORMAL ? 1 : outer);
  if (config.sorted)
    bytes += SortScratch(k, size, sizeof(int32_t), {SortType::RADIX_SORT, true, true, true}, false);
  most = least = bytes;
  return true;
}

bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& /*platform*/, int32_t inner,
                    int32_t outer, int32_t k, uint32_t element_bytes, bool has_indices,
                    TopKMode mode, bool is_largest, ASCSIM_OUT(TopkTiling)) {
  using namespace ascsim::library;
  if (element_bytes == 0) return false;
  const bool is_small = mode == TopKMode::TOPK_NSMALL;
  tiling::TopkTiling planned;
  planned.tmpLocalSize =
      TopKScratch(inner, outer, has_indices, mode, is_largest, HostPlansForRegisters()) /
      element_bytes;
  planned.allDataSize = inner * outer;
  planned.innerDataSize = (is_small ? planned.allDataSize : inner) * 8 / element_bytes;
  planned.sortRepeat = inner / kSortedRun;
  planned.kAlignFourBytes = RoundUp(k, 8);
  planned.kAlignTwoBytes = RoundUp(k, 16);
  planned.maskOffset = outer * (is_small ? k : RoundUp(k, BlockOf(element_bytes)));
  out.Set(planned);
  return true;
}

}  // namespace AscendC
