#include "element_types.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace tensorio {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

template <class T>
T Load(const void* element) {
  T value;
  std::memcpy(&value, element, sizeof value);
  return value;
}

// A sign, an exponent and a fraction, with no code set aside for infinity or NaN.
double Finite(unsigned bits, int exponent_bits, int fraction_bits, int bias) {
  const unsigned fraction = bits & ((1u << fraction_bits) - 1);
  const int exponent = static_cast<int>(bits >> fraction_bits & ((1u << exponent_bits) - 1));
  const double magnitude =
      exponent == 0 ? std::ldexp(fraction, 1 - bias - fraction_bits)
                    : std::ldexp(fraction | 1u << fraction_bits, exponent - bias - fraction_bits);
  return (bits >> (exponent_bits + fraction_bits) & 1) != 0 ? -magnitude : magnitude;
}

double Half(unsigned bits) {
  const double value = Finite(bits, 5, 10, 15);
  if (std::abs(value) < 65536) return value;
  return (bits & 0x3ff) != 0 ? kNan : value * std::numeric_limits<double>::infinity();
}

}  // namespace

std::size_t SizeOf(ElementType type) { return SpellingOf(type).size; }

std::string_view Name(ElementType type) { return SpellingOf(type).name; }

double ValueOf(ElementType type, const void* element) {
  const unsigned byte = Load<uint8_t>(element);
  switch (type) {
    case ElementType::kFloat32:
      return Load<float>(element);
    case ElementType::kFloat16:
      return Half(Load<uint16_t>(element));
    case ElementType::kBFloat16:
      return std::bit_cast<float>(uint32_t{Load<uint16_t>(element)} << 16);
    case ElementType::kFloat64:
      return Load<double>(element);
    case ElementType::kLongDouble:
      return static_cast<double>(Load<long double>(element));
    case ElementType::kFloat8E4M3:
      return (byte & 0x7f) == 0x7f ? kNan : Finite(byte, 4, 3, 7);
    case ElementType::kFloat8E5M2:
      return Half(byte << 8);
    case ElementType::kFloat8E4M3Fnuz:
      return byte == 0x80 ? kNan : Finite(byte, 4, 3, 8);
    case ElementType::kFloat8E5M2Fnuz:
      return byte == 0x80 ? kNan : Finite(byte, 5, 2, 16);
    case ElementType::kFloat8E8M0:
      return byte == 0xff ? kNan : std::ldexp(1.0, static_cast<int>(byte) - 127);
    case ElementType::kBool:
      return byte != 0 ? 1 : 0;
    case ElementType::kInt8:
      return Load<int8_t>(element);
    case ElementType::kInt16:
      return Load<int16_t>(element);
    case ElementType::kInt32:
      return Load<int32_t>(element);
    case ElementType::kInt64:
      return static_cast<double>(Load<int64_t>(element));
    case ElementType::kUInt8:
      return byte;
    case ElementType::kUInt16:
      return Load<uint16_t>(element);
    case ElementType::kUInt32:
      return Load<uint32_t>(element);
    case ElementType::kUInt64:
      return static_cast<double>(Load<uint64_t>(element));
  }
  return kNan;
}

}  // namespace tensorio
