// Comparisons, which give a bit for each element, and selections by such bits.
#pragma once

#include "table.h"

// Checks `bits` bits of the output; `j` is the element's number.
#define COMPARISON(Listed, statements, bits, ...) \
  ROW(Listed, statements, at.Bits(bits, [a = a, b = b](int j) { return __VA_ARGS__; }))
#define COMPARISONS(MODE, symbol)                                                       \
  COMPARISON(Compared, (Compare(y, a, b, CMPMODE::MODE, 256)), 256, a[j] symbol b[j]);  \
  COMPARISON(Compared, (Compares(y, a, s, CMPMODE::MODE, 256)), 256, a[j] symbol b[0]); \
  COMPARISON(Ordered, (y = a symbol b), kRegionBytes / in.bytes, a[j] symbol b[j])

using Ordered = ToBytes<half, float>;
using Compared = BY_CHIP(Ordered, OF(To<uint8_t, half>, To<uint8_t, float>, To<uint8_t, int8_t>,
                                     To<uint8_t, uint16_t>, To<uint8_t, bfloat16_t>,
                                     To<uint8_t, int32_t>, To<uint8_t, int64_t>));

#define BITS Local<uint8_t>(kBits)
#define DENSE BinaryRepeatParams(1, 1, 1, 8, 8, 8)
#define ALL_LANES uint64_t mask[2] = {~0ULL, lanes > 64 ? ~0ULL : 0}

// clang-format off
COMPARISONS(LT, <);
COMPARISONS(GT, >);
COMPARISONS(LE, <=);
COMPARISONS(GE, >=);
COMPARISONS(EQ, ==);
COMPARISONS(NE, !=);
COMPARISON(ToBytes<int32_t>, (Compare(y, a, b, CMPMODE::EQ, 64)), 64, a[j] == b[j]);
COMPARISON(Ordered, (CompareScalar(y, a, s, CMPMODE::LT, 256)), 256, a[j] < b[0]);
COMPARISON(ToBytes<float>, (Compare(y, a, b, CMPMODE::LT, 64, 2, {1, 1, 1, 8, 16, 0})), 128, a[j + j / 64 * 64] < b[j % 64]);
COMPARISON(Ordered, (ALL_LANES; Compare(y, a, b, CMPMODE::LT, mask, 2, DENSE)), 2 * lanes, a[j] < b[j]);
COMPARISON(ToBytes<float>, (Compares(y, a, s, CMPMODE::LT, 64, 2, {1, 1, 8, 16})), 128, a[j + j / 64 * 64] < b[0]);
COMPARISON(Ordered, (ALL_LANES; CompareScalar(y, a, s, CMPMODE::LT, mask, 2, {1, 1, 8, 8})), 2 * lanes, a[j] < b[0]);
COMPARISON(ToBytes<half>, (Compare(a, b, CMPMODE::GT, 128, DENSE); GetCmpMask(y)), 128, a[j] > b[j]);

using Selected = BY_CHIP(Floats, Every);
ROW(Selected, (Select(y, BITS, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, 300)), BELOW(300, Bit(i) ? a[i] : b[i]));
ROW(Selected, (Select(y, BITS, a, s, SELMODE::VSEL_TENSOR_SCALAR_MODE, 300)), BELOW(300, Bit(i) ? a[i] : b[0]));
ROW(Floats, (Select(y, BITS, a, b, SELMODE::VSEL_CMPMASK_SPR, 300)), BELOW(300, Bit(i % lanes) ? a[i] : b[i]));
ROW(Floats, (Select(y, BITS, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE, 9, 2, DENSE)),
    WHERE(i < 2 * lanes && i % lanes < 9, Bit(i) ? a[i] : b[i]));
ROW(Floats, (ALL_LANES; Select(y, BITS, a, s, SELMODE::VSEL_TENSOR_SCALAR_MODE, mask, 2, DENSE)),
    BELOW(2 * lanes, Bit(i) ? a[i] : b[0]));

// The compare register holds the bits, the scalar, or the address of the bits.
ROW(Floats, (SetCmpMask(BITS); SetVectorMask<T>(lanes); Select<T, SELMODE::VSEL_CMPMASK_SPR>(y, a, b, 2, DENSE)),
    BELOW(2 * lanes, Bit(i % lanes) ? a[i] : b[i]));
ROW(Floats, (SetCmpMask(b); SetVectorMask<T>(lanes); Select(y, BITS, a, 2, DENSE)),
    BELOW(2 * lanes, Bit(i) ? a[i] : b[0]));
ROW(Floats, (Local<uint64_t>(kScratch).SetValue(0, BITS.GetPhyAddr()); SetCmpMask(Local<uint64_t>(kScratch));
             SetVectorMask<T>(lanes); Select<T, SELMODE::VSEL_TENSOR_TENSOR_MODE>(y, a, b, 2, DENSE)),
    BELOW(2 * lanes, Bit(i) ? a[i] : b[i]));

#if CHIP == 950
COMPARISON(Ordered, (Compares(y, s, a, CMPMODE::LT, 256)), 256, b[0] < a[j]);
COMPARISON(Ordered, (Compares(y, a, b, CMPMODE::LT, 256)), 256, a[j] < b[0]);
ROW(Floats, (Select(y, BITS, s, a, SELMODE::VSEL_TENSOR_SCALAR_MODE, 300)), BELOW(300, Bit(i) ? b[0] : a[i]));
#endif
// clang-format on
