// The host's choice of a tiling. Kernels often take it for granted that every core and every base
// block gets the same amount, so an even cut wins over a slightly faster one with a tail.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <optional>
#include <tuple>
#include <vector>

#include "ascsim/matmul/host_tiling.h"

namespace ascsim {
namespace {

using matmul_tiling::DataType;
using Position = matmul_tiling::TPosition;

constexpr int64_t kRows = 16;
constexpr int64_t kLongestSide = 256;
constexpr int64_t kDeepestBase = 1024;
// What a tail costs, as a factor of the time.
constexpr double kUnevenPenalty = 1.5;
// A core does about this many multiplications in the time that it takes to load an element.
constexpr double kProductsPerLoad = 128;

struct Block {
  int64_t m, n, k;
};

int64_t Parts(int64_t length, int64_t part) { return (length + part - 1) / part; }
int64_t RoundedUp(int64_t length, int64_t unit) { return Parts(length, unit) * unit; }
int64_t Given(int64_t size, int64_t otherwise) { return size > 0 ? size : otherwise; }

// Zero for a type that the cube does not take.
int64_t BitsOf(DataType type) {
  using enum DataType;
  constexpr std::pair<DataType, int64_t> kBits[] = {
      {DT_FLOAT, 32},        {DT_INT32, 32},      {DT_FLOAT16, 16}, {DT_BF16, 16},
      {DT_BFLOAT16, 16},     {DT_INT8, 8},        {DT_UINT8, 8},    {DT_HIFLOAT8, 8},
      {DT_FLOAT8_E4M3FN, 8}, {DT_FLOAT8_E5M2, 8}, {DT_INT4, 4},     {DT_FLOAT4_E2M1, 4},
      {DT_FLOAT4_E1M2, 4}};
  const auto* found = std::ranges::find(kBits, type, &std::pair<DataType, int64_t>::first);
  return found == std::end(kBits) ? 0 : found->second;
}

bool IsUnified(Position position) {
  return position >= Position::VECIN && position <= Position::VECCALC;
}

class Tiler {
 public:
  explicit Tiler(const TilingRequest& request)
      : request_(request),
        bits_(BitsOf(request.a.type)),
        whole_{Given(request.shape.m, request.given.M), Given(request.shape.n, request.given.N),
               Given(request.shape.k, request.given.Ka)} {
    // Loads that transpose move squares of 32 bytes a side.
    const int64_t side = std::max(kRows, 256 / std::max<int64_t>(bits_, 1));
    unit_ = {request.a.is_transposed ? side : kRows, request.b.is_transposed ? kRows : side,
             request.is_microscaled ? 64 : side};
    if (bits_ == 8 && request.b.is_transposed) unit_.k = 64;  // As a sparse B needs.
  }

  // Null, or why there is no tiling.
  const char* Choose(TCubeTiling& tiling) const;

 private:
  std::vector<int64_t> Shares(int64_t length, int64_t fixed, int64_t unit, int64_t least,
                              int64_t most) const;
  Block ChooseSingle() const;
  bool Fits(const Block& base) const;
  std::optional<Block> ChooseBase(const Block& single) const;
  int64_t BytesInL1(const Block& base, int64_t a_blocks, int64_t b_blocks) const;

  const TilingRequest& request_;
  int64_t bits_;
  Block whole_;
  Block unit_{};
};

// What one core may get of `length`, the most first.
std::vector<int64_t> Tiler::Shares(int64_t length, int64_t fixed, int64_t unit, int64_t least,
                                   int64_t most) const {
  if (fixed > 0) return {std::min(fixed, length)};
  std::vector<int64_t> shares;
  for (int64_t cores = 1; cores <= request_.cores; ++cores) {
    const int64_t share =
        std::clamp(RoundedUp(Parts(length, cores), unit), std::min(least, length),
                   std::max(std::min(Given(most, length), length), std::min(least, length)));
    if (shares.empty() || shares.back() != share) shares.push_back(share);
  }
  return shares;
}

Block Tiler::ChooseSingle() const {
  const TilingRequest& r = request_;
  if (r.given.BatchNum > 0) return whole_;
  const auto unit = [](int64_t base, int64_t otherwise, int64_t alignment) {
    return std::lcm(Given(base, otherwise), Given(alignment, 1));
  };
  Block best{Given(r.single.m, whole_.m), Given(r.single.n, whole_.n), Given(r.single.k, whole_.k)};
  std::optional<double> least_time;
  for (const int64_t k :
       Shares(whole_.k, r.splits_k ? r.single.k : best.k,
              unit(r.base.k, 4 * unit_.k, r.alignment.k), r.least_single.k, r.most_single.k)) {
    for (const int64_t n : Shares(whole_.n, r.single.n, unit(r.base.n, unit_.n, r.alignment.n),
                                  r.least_single.n, r.most_single.n)) {
      for (const int64_t m : Shares(whole_.m, r.single.m, unit(r.base.m, unit_.m, r.alignment.m),
                                    r.least_single.m, r.most_single.m)) {
        const int64_t cores = Parts(whole_.m, m) * Parts(whole_.n, n) * Parts(whole_.k, k);
        // Where the base block is given, a core loads both operands for each one.
        const double loads =
            r.base.m > 0 && r.base.n > 0
                ? (n > r.base.n ? 1.0 : 0.0) + 1.0 * m * n / std::min(r.base.m, r.base.n)
                : 1.0 * (m + n);
        double time = (1.0 * m * n / kProductsPerLoad + loads) * k * Parts(cores, r.cores);
        // Mixed kernels launch a block for each two cores.
        if (whole_.m % m != 0 || whole_.n % n != 0 || whole_.k % k != 0 ||
            (cores > 1 && cores % 2 > r.cores % 2)) {
          time *= kUnevenPenalty;
        }
        if (cores > r.cores) time *= 1e6;
        if (least_time && time >= *least_time) continue;
        least_time = time;
        best = {m, n, k};
      }
    }
  }
  return best;
}

int64_t Tiler::BytesInL1(const Block& base, int64_t a_blocks, int64_t b_blocks) const {
  const int64_t side = std::max(kRows, 256 / bits_);
  const auto bytes = [&](const TilingRequest::Matrix& matrix, int64_t across, int64_t blocks) {
    const int64_t elements = RoundedUp(across, side) * RoundedUp(base.k, side) * blocks;
    return matrix.position == Position::TSCM
               ? 0
               : elements * bits_ / 8 + (request_.is_microscaled ? elements / 32 : 0);
  };
  // The last term is for the bias and the scales.
  return bytes(request_.a, base.m, a_blocks) + bytes(request_.b, base.n, b_blocks) +
         RoundedUp(base.n, side) * static_cast<int64_t>(sizeof(float) + sizeof(uint64_t));
}

bool Tiler::Fits(const Block& base) const {
  const auto within = [](int64_t bytes, uint64_t room) {
    return static_cast<uint64_t>(bytes) <= room;
  };
  const matmul_tiling::PlatformInfo& room = request_.room;
  return within(base.m * base.k * bits_ / 8, room.l0ASize) &&
         within(base.n * base.k * bits_ / 8, room.l0BSize) &&
         within(base.m * base.n * 4, room.l0CSize) && within(BytesInL1(base, 1, 1), room.l1Size) &&
         (request_.given.isBias == 0 || within(base.n * 4, request_.bias_table_bytes)) &&
         (!IsUnified(request_.c.position) ||
          within(base.m * base.n * BitsOf(request_.c.type) / 8, room.ubSize));
}

std::optional<Block> Tiler::ChooseBase(const Block& single) const {
  const TilingRequest& r = request_;
  const auto choices = [](int64_t fixed, int64_t length, int64_t unit, int64_t least,
                          int64_t most) {
    std::vector<int64_t> sizes;
    if (fixed > 0) return std::vector{fixed};
    const int64_t first = RoundedUp(Given(least, unit), unit);
    for (int64_t size = first; size == first || size <= std::min(RoundedUp(length, unit), most);
         size += unit) {
      sizes.push_back(size);
    }
    return sizes;
  };
  const auto evenness = [](int64_t length, int64_t part) {
    return length <= part || length % part == 0 ? 1 : kUnevenPenalty;
  };
  std::optional<Block> best;
  double least_time = 0;
  for (const int64_t m :
       choices(r.base.m, single.m, unit_.m, r.least_base.m, Given(r.most_base.m, kLongestSide))) {
    for (const int64_t n :
         choices(r.base.n, single.n, unit_.n, r.least_base.n, Given(r.most_base.n, kLongestSide))) {
      if (!Fits({m, n, Given(r.base.k, unit_.k)})) continue;
      double time = (1.0 / m + 1.0 / n) * evenness(single.m, m) * evenness(single.n, n);
      // A kernel mostly keeps a block of input and one of output.
      if (IsUnified(r.c.position) &&
          static_cast<uint64_t>(m * n * BitsOf(r.c.type) / 4) >= r.room.ubSize)
        time *= 4;
      if (best && time >= least_time) continue;
      least_time = time;
      best = {m, n, Given(r.base.k, unit_.k)};
    }
  }
  if (!best) return best;
  const std::vector<int64_t> depths =
      choices(r.base.k, single.k, unit_.k, r.least_base.k, Given(r.most_base.k, kDeepestBase));
  best->k = depths.front();
  for (const int64_t k : depths) {
    const bool is_better = evenness(single.k, best->k) / best->k > evenness(single.k, k) / k;
    if (is_better && Fits({best->m, best->n, 2 * k})) best->k = k;
  }
  return best;
}

const char* Tiler::Choose(TCubeTiling& tiling) const {
  if (bits_ == 0 || BitsOf(request_.b.type) == 0 || BitsOf(request_.c.type) == 0) {
    return "the cube does not take one of these types";
  }
  if (std::min({whole_.m, whole_.n, whole_.k}) < 1)
    return "it has no shape; call SetShape and SetOrgShape";
  const Block single = ChooseSingle();
  const std::optional<Block> base = ChooseBase(single);
  if (!base || !Fits(*base))
    return "no base block fits the buffers; check SetFixSplit and SetBufferSpace";

  const auto fits = [&](int64_t a_blocks, int64_t b_blocks) {
    return static_cast<uint64_t>(BytesInL1(*base, a_blocks, b_blocks)) <= request_.room.l1Size;
  };
  int64_t step = Parts(single.k, base->k);
  while (step > 1 && !fits(2 * step, 2 * step)) --step;
  const int64_t depth = fits(2 * step, 2 * step) ? 2 * step : step;
  const auto copies = [](int64_t bytes, uint64_t room) {
    return static_cast<uint64_t>(2 * bytes) <= room ? 2 : 1;
  };

  tiling = request_.given;
  tiling.M = Given(tiling.M, whole_.m), tiling.N = Given(tiling.N, whole_.n);
  tiling.Ka = Given(tiling.Ka, whole_.k), tiling.Kb = Given(tiling.Kb, whole_.k);
  tiling.usedCoreNum =
      std::min<int64_t>(request_.cores, Parts(whole_.m, single.m) * Parts(whole_.n, single.n) *
                                            Parts(whole_.k, single.k));
  tiling.singleCoreM = single.m, tiling.singleCoreN = single.n, tiling.singleCoreK = single.k;
  tiling.baseM = base->m, tiling.baseN = base->n, tiling.baseK = base->k;
  tiling.stepM = tiling.stepN = 1;
  tiling.stepKa = tiling.stepKb = step;
  tiling.depthA1 = tiling.depthB1 = depth;
  tiling.dbL0A = copies(base->m * base->k * bits_ / 8, request_.room.l0ASize);
  tiling.dbL0B = copies(base->n * base->k * bits_ / 8, request_.room.l0BSize);
  tiling.dbL0C = copies(base->m * base->n * 4, request_.room.l0CSize);
  tiling.shareL1Size = BytesInL1(*base, depth, depth);
  tiling.shareL0CSize = base->m * base->n * 4;
  tiling.batchM = tiling.batchN = tiling.singleBatchM = tiling.singleBatchN = 1;
  return nullptr;
}

}  // namespace

bool ChooseTiling(const TilingRequest& request, TCubeTiling& tiling) {
  const char* obstacle = Tiler(request).Choose(tiling);
  if (obstacle != nullptr)
    fmt::print(stderr, "ascsim: GetTiling finds no Matmul tiling: {}\n", obstacle);
  return obstacle == nullptr;
}

}  // namespace ascsim
