// Layouts and overlap, against listing every element's address.
#include "core/layout.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <numeric>
#include <set>

#include "core/overlap.h"

namespace ogive {
namespace {

int Between(int low, int high) { return *rc::gen::resize(100, rc::gen::inRange(low, high + 1)); }

std::vector<int64_t> AnyList(std::size_t size, int low, int high) {
  std::vector<int64_t> list(size);
  for (int64_t& item : list) item = Between(low, high);
  return list;
}

std::vector<int64_t> AnyShape() { return AnyList(Between(0, 3), 1, 4); }

// Row-major.
std::vector<int64_t> OffsetsOf(const ConstView& view) {
  std::vector<int64_t> offsets = {0};
  for (std::size_t axis = 0; axis < view.shape().size(); ++axis) {
    std::vector<int64_t> longer;
    for (const int64_t offset : offsets) {
      for (int64_t i = 0; i < view.shape()[axis]; ++i)
        longer.push_back(offset + i * view.strides()[axis]);
    }
    offsets = longer;
  }
  return offsets;
}

std::vector<const char*> AddressesOf(const ConstView& view) {
  std::vector<const char*> addresses;
  for (const int64_t offset : OffsetsOf(view))
    addresses.push_back(static_cast<const char*>(view.data()) + offset * 4);
  return addresses;
}

TEST(Layout, GatherTakesAnyPieceInRowMajorOrder) {
  std::vector<float> memory(400);
  std::iota(memory.begin(), memory.end(), -200.0f);
  EXPECT_TRUE(rc::check([&] {
    const auto shape = AnyShape();
    const auto strides = AnyList(shape.size(), -8, 16);
    const ConstView view(&memory[200], DType::kFloat32, shape, strides);
    const auto offsets = OffsetsOf(view);
    const int end = Between(0, static_cast<int>(offsets.size()));
    const int begin = Between(0, end);
    std::vector<float> got(end - begin);
    Gather(view, begin, end, got.data());
    RC_ASSERT(got == std::vector<float>(offsets.begin() + begin, offsets.begin() + end));
  }));
}

TEST(Layout, ATransposedPairIsOneDenseRun) {
  float x[6];
  float y[6];
  const int64_t shape[] = {2, 3};
  const int64_t strides[] = {1, 2};
  const ConstView input(x, DType::kFloat32, shape, strides);
  const View output(y, DType::kFloat32, shape, strides);
  const Options options;
  const Layout layout(Validate(Op::kErf, {&input, 1}, {&output, 1}, options));
  ASSERT_EQ(layout.rank, 1);
  EXPECT_EQ(layout.shape[0], 6);
  EXPECT_EQ(layout.inner_strides()[0], 1);
}

TEST(Overlap, IsFoundExactlyWhenTwoViewsShareAByte) {
  static char memory[2000];
  EXPECT_TRUE(rc::check([&] {
    const auto shape = AnyShape();
    const auto a_strides = AnyList(shape.size(), -9, 9);
    const auto b_strides = Between(0, 1) == 0 ? a_strides : AnyList(shape.size(), -9, 9);
    const ConstView a(memory + 1000, DType::kFloat32, shape, a_strides);
    const ConstView b(memory + 1000 + Between(-10, 10) * Between(1, 4), DType::kFloat32, shape,
                      b_strides);
    bool shares = false;
    for (const char* in_a : AddressesOf(a)) {
      for (const char* in_b : AddressesOf(b)) shares = shares || std::abs(in_a - in_b) < 4;
    }
    const Overlap wanted = AddressesOf(a) == AddressesOf(b) ? Overlap::kSameView
                           : shares                         ? Overlap::kPartial
                                                            : Overlap::kNone;
    RC_ASSERT(OverlapOf(a, b) == wanted);
  }));
}

TEST(Overlap, IsFoundExactlyWhenAViewRepeatsAnElement) {
  EXPECT_TRUE(rc::check([&] {
    const auto shape = AnyShape();
    const auto strides = AnyList(shape.size(), -9, 9);
    const ConstView view(nullptr, DType::kFloat32, shape, strides);
    const auto offsets = OffsetsOf(view);
    const bool repeats = std::set(offsets.begin(), offsets.end()).size() < offsets.size();
    RC_ASSERT(SelfOverlapOf(view) == (repeats ? Overlap::kPartial : Overlap::kNone));
  }));
}

TEST(Overlap, DecidesTheHalvesOfAHugeMatrix) {
  static float row[2048];
  const int64_t shape[] = {1 << 30, 1024};
  const int64_t strides[] = {2048, 1};
  const ConstView left(row, DType::kFloat32, shape, strides);
  EXPECT_EQ(OverlapOf(left, {row + 1024, DType::kFloat32, shape, strides}), Overlap::kNone);
  EXPECT_EQ(OverlapOf(left, {row + 1023, DType::kFloat32, shape, strides}), Overlap::kPartial);
  EXPECT_EQ(SelfOverlapOf(left), Overlap::kNone);
}

}  // namespace
}  // namespace ogive
