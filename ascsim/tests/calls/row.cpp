// Runs the rows. Nothing here uses the model's own conversions.
#include "row.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <string_view>
#include <tuple>

#include "acl/acl.h"
#include "ascsim/session.h"

namespace calls {
namespace {

int ExponentBits(const Element& type) { return 8 * type.bytes - type.precision; }
int Bias(const Element& type) { return (1 << (ExponentBits(type) - 1)) - 1; }
Real Modulus(const Element& type) { return std::ldexp(1.0L, 8 * type.bytes); }

// The distance between neighbouring values of the type, around `value`.
Real Spacing(const Element& type, Real value) {
  if (type.precision == 0) return 1;
  return std::ldexp(1.0L, std::max(std::ilogb(value), 1 - Bias(type)) + 1 - type.precision);
}

Real Saturated(const Element& type, Real value) {
  const Real least = type.is_signed ? -Modulus(type) / 2 : 0;
  return std::clamp(value, least, least + Modulus(type) - 1);
}

Real Decode(const Element& type, uint64_t bits) {
  const bool has_top_bit = (bits >> (8 * type.bytes - 1) & 1) != 0;
  if (type.precision == 0) return bits - (type.is_signed && has_top_bit ? Modulus(type) : 0);
  const uint64_t one = 1ULL << (type.precision - 1);
  const int exponent = static_cast<int>(bits / one % (1U << ExponentBits(type)));
  Real magnitude = std::ldexp(static_cast<Real>(bits % one + (exponent > 0 ? one : 0)),
                              std::max(exponent, 1) - Bias(type) + 1 - type.precision);
  if (exponent == 2 * Bias(type) + 1) magnitude = bits % one == 0 ? INFINITY : NAN;
  return has_top_bit ? -magnitude : magnitude;
}

// Rounds towards zero.
uint64_t Encode(const Element& type, Real value) {
  if (type.precision == 0) {
    const Real whole = std::fmod(std::trunc(value), Modulus(type));
    return static_cast<uint64_t>(whole < 0 ? whole + Modulus(type) : whole);
  }
  const uint64_t sign = std::signbit(value) ? 1ULL << (8 * type.bytes - 1) : 0;
  const uint64_t one = 1ULL << (type.precision - 1);
  if (!std::isfinite(value))
    return sign | (2 * Bias(type) + 1) * one | (std::isnan(value) ? one / 2 : 0);
  const int exponent = std::max(std::ilogb(value), 1 - Bias(type)) + Bias(type);
  return sign |
         ((exponent - 1) * one + static_cast<uint64_t>(std::abs(value) / Spacing(type, value)));
}

// One region of global memory.
struct Array {
  Array(const Element& type, const std::vector<Real>& given, uint32_t seed) {
    std::mt19937 random(seed);
    for (size_t i = 0; i < kRegionBytes / type.bytes; ++i) {
      const Real small = (1.0L + random() % 11) * (type.is_signed && random() % 2 == 0 ? -1 : 1);
      const Real value = given.empty() ? small : given[i % given.size()];
      const uint64_t bits = Encode(type, type.precision == 0 ? Saturated(type, value) : value);
      std::memcpy(&bytes[i * type.bytes], &bits, type.bytes);
      values[i] = Decode(type, bits);
    }
  }

  std::vector<uint8_t> bytes = std::vector<uint8_t>(kRegionBytes);
  // Longer than the region, since a row that sums or strides may start near its end.
  std::vector<Real> values = std::vector<Real>(size_t{4} * kRegionBytes);
};

// Most rows share their inputs.
const Array& ArrayOf(const Element& type, const std::vector<Real>& given, Region region) {
  static std::map<std::tuple<std::string, std::string, Region>, Array> arrays;
  std::ostringstream list;
  for (const Real value : given) list << std::hexfloat << value;
  return arrays.try_emplace({type.name, list.str(), region}, type, given, region).first->second;
}

std::vector<uint8_t> MemoryOf(const Array& a, const Array& b, const Array& d) {
  std::vector<uint8_t> memory(size_t{kRegions} * kRegionBytes);
  const auto start = [&](Region region) { return &memory[size_t{region} * kRegionBytes]; };
  for (const auto& [region, array] : {std::pair{kY, &d}, {kA, &a}, {kB, &b}, {kD, &d}}) {
    std::ranges::copy(array->bytes, start(region));
  }
  for (int i = 0; i < 2048; ++i) {
    const uint32_t index = Index(i);
    std::memcpy(start(kIndices) + i * sizeof index, &index, sizeof index);
    start(kBits)[i / 8] |= (Bit(i) ? 1 : 0) << i % 8;
  }
  return memory;
}

bool Matches(const Element& type, Real got, const Want& want) {
  if (got == want.value || std::isinf(want.tolerance)) return true;
  if (std::isnan(want.value)) return std::isnan(got);
  const Real value = type.precision == 0 ? Decode(type, Encode(type, want.value)) : want.value;
  const Real allowed =
      want.tolerance + (type.precision == 0 ? 0 : want.ulps * Spacing(type, value));
  return got == value || std::abs(got - value) <= allowed;
}

class RowTest : public testing::Test {
 public:
  explicit RowTest(const Row& row) : row_(row) {}

  void TestBody() override {
    ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
    for (uint32_t type = 0; type < row_.types.size(); ++type) Check(type);
  }

 private:
  void Check(uint32_t type) const {
    const auto [out, in] = row_.types[type];
    const testing::ScopedTrace trace(
        row_.file, row_.line,
        testing::Message() << row_.statements << ", to " << out.name << " from " << in.name);
    const Array& a = ArrayOf(in, row_.setup.a, kA);
    const Array& b = ArrayOf(in, row_.setup.b, kB);
    const Array& d = ArrayOf(out, row_.setup.d, kD);
    std::vector<uint8_t> memory = MemoryOf(a, b, d);
    Launch(type, memory);

    At at{0,
          a.values.data(),
          b.values.data(),
          d.values.data(),
          out,
          in,
          256 / std::max(out.bytes, in.bytes)};
    for (size_t offset = 0; offset < kRegionBytes; offset += out.bytes, ++at.i) {
      uint64_t bits = 0;
      std::memcpy(&bits, &memory[offset], out.bytes);
      const bool is_kept = std::memcmp(&bits, &d.bytes[offset], out.bytes) == 0;
      const Real got = is_kept ? d.values[at.i] : Decode(out, bits);
      const Want want = row_.want(at);
      ASSERT_TRUE(Matches(out, got, want))
          << "y[" << at.i << "] is " << got << ", not " << want.value;
    }
  }

  void Launch(uint32_t type, std::vector<uint8_t>& bytes) const {
    ascsim::SessionOptions options;
    options.check = row_.setup.is_checked;
    if (row_.setup.is_worst_case) options.numerics = ascsim::Numerics::kWorstCase;
    ascsim::Session session(options);
    const size_t size = bytes.size();
    void* device = nullptr;
    ASSERT_EQ(aclrtMalloc(&device, size, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
    aclrtMemcpy(device, size, bytes.data(), size, ACL_MEMCPY_HOST_TO_DEVICE);
    testing::internal::CaptureStdout();
    row_.launch(row_.setup.blocks, static_cast<uint8_t*>(device), type);
    aclrtSynchronizeStream(nullptr);
    EXPECT_THAT(testing::internal::GetCapturedStdout(),
                testing::MatchesRegex(std::string("(") + row_.setup.printed + ")"));
    aclrtMemcpy(bytes.data(), size, device, size, ACL_MEMCPY_DEVICE_TO_HOST);
    aclrtFree(device);

    std::string ids;
    std::string described;
    for (const ascsim::Finding& finding : session.TakeReport().findings) {
      if (finding.id == ascsim::FindingId::kNonFinite)
        continue;  // Rows try such values on purpose.
      ids += Name(finding.id);
      described += Describe(finding);
    }
    EXPECT_EQ(ids, row_.setup.finding) << described;
  }

  const Row& row_;
};

template <class Field>
Setup With(Setup setup, Field Setup::*field, Field value) {
  setup.*field = std::move(value);
  return setup;
}

}  // namespace

Setup Setup::A(std::vector<Real> values) const { return With(*this, &Setup::a, std::move(values)); }
Setup Setup::B(std::vector<Real> values) const { return With(*this, &Setup::b, std::move(values)); }
Setup Setup::D(std::vector<Real> values) const { return With(*this, &Setup::d, std::move(values)); }
Setup Setup::Blocks(uint32_t count) const { return With(*this, &Setup::blocks, count); }
Setup Setup::WorstCase() const { return With(*this, &Setup::is_worst_case, true); }
Setup Setup::Unchecked() const { return With(*this, &Setup::is_checked, false); }
Setup Setup::Prints(const char* text) const { return With(*this, &Setup::printed, text); }
Setup Setup::Finds(const char* id) const { return With(*this, &Setup::finding, id); }

Want Within(Real value, Real tolerance) {
  Want want = value;
  want.tolerance = tolerance;
  return want;
}

Want Ulps(Real value, int ulps) {
  Want want = value;
  want.ulps = ulps;
  return want;
}

Want Anything() { return Within(0, INFINITY); }

Want At::Starts(std::initializer_list<Want> values) const {
  return i < std::ssize(values) ? values.begin()[i] : d[i];
}

Real At::FromBits(uint64_t bits) const { return Decode(out, bits); }

Real At::Converted(Real value, const char* mode) const {
  static const std::map<std::string_view, Real (*)(Real)> kRoundings = {
      {"NONE", std::rintl},
      {"RINT", std::rintl},
      {"FLOOR", floorl},
      {"CEIL", ceill},
      {"ROUND", std::roundl},
      {"TRUNC", std::truncl},
      {"ODD", [](Real x) { return x == std::trunc(x) ? x : 2 * std::floor(x / 2) + 1; }}};
  const Real unit = std::string_view(out.name) == in.name ? 1 : Spacing(out, value);
  const Real rounded = kRoundings.at(mode)(value / unit) * unit;
  return out.precision == 0 ? Saturated(out, rounded) : rounded;
}

Real Sum(const Real* values, int count, int step) {
  Real sum = 0;
  for (int i = 0; i < count; ++i, values += step) sum += *values;
  return sum;
}

int ArgMax(const Real* values, int count) {
  return static_cast<int>(std::max_element(values, values + count) - values);
}

int ArgMin(const Real* values, int count) {
  return static_cast<int>(std::min_element(values, values + count) - values);
}

std::vector<Real> Ramp(Real first, Real step, int count) {
  std::vector<Real> values(count);
  for (int i = 0; i < count; ++i) values[i] = first + step * i;
  return values;
}

bool Add(const Row& row) {
  static std::map<std::string, int> rows_on_line;
  const std::string family = std::filesystem::path(row.file).stem();
  const std::string line = "line" + std::to_string(row.line);
  const std::string name = line + "_" + std::to_string(rows_on_line[family + line]++);
  testing::RegisterTest(family.c_str(), name.c_str(), nullptr, nullptr, row.file, row.line,
                        [row] { return new RowTest(row); });
  return true;
}

}  // namespace calls
