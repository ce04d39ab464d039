// Sixteen bytes in registers, and the elements inside them.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "cuda/instructions.h"

namespace ogive::cuda {

struct alignas(16) Packet {
  uint32_t words[4];
};

#ifdef __CUDACC__

OGIVE_DEVICE Packet LoadPacket(const void* from) {
  const uint4 words = *static_cast<const uint4*>(from);
  return {{words.x, words.y, words.z, words.w}};
}

OGIVE_DEVICE void StorePacket(void* to, const Packet& packet) {
  *static_cast<uint4*>(to) = {packet.words[0], packet.words[1], packet.words[2], packet.words[3]};
}

#else

// A GPU faults on a misaligned access, so the stand-ins do too.
inline Packet LoadPacket(const void* from) {
  if (reinterpret_cast<uintptr_t>(from) % sizeof(Packet) != 0) std::abort();
  Packet packet;
  std::memcpy(&packet, from, sizeof packet);
  return packet;
}

inline void StorePacket(void* to, const Packet& packet) {
  if (reinterpret_cast<uintptr_t>(to) % sizeof(Packet) != 0) std::abort();
  std::memcpy(to, &packet, sizeof packet);
}

#endif

template <class To, class From>
OGIVE_DEVICE To BitCast(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

// Element i of a packet of the first argument's type, widened.
OGIVE_DEVICE float Unpack(float, const Packet& packet, int i) {
  return BitCast<float>(packet.words[i]);
}

OGIVE_DEVICE double Unpack(double, const Packet& packet, int i) {
  return BitCast<double>(packet.words[2 * i] | uint64_t{packet.words[2 * i + 1]} << 32);
}

OGIVE_DEVICE float Unpack(Half, const Packet& packet, int i) {
  return Widen(Half{static_cast<uint16_t>(packet.words[i / 2] >> i % 2 * 16)});
}

OGIVE_DEVICE float Unpack(BFloat16, const Packet& packet, int i) {
  const uint32_t word = packet.words[i / 2];
  return BitCast<float>(i % 2 == 0 ? word << 16 : word & 0xffff0000);
}

template <class T, class Real>
OGIVE_DEVICE T Narrow(Real value) {
  if constexpr (sizeof(T) == 2) {
    return {static_cast<uint16_t>(NarrowPair(T{}, static_cast<float>(value), 0))};
  } else {
    return static_cast<T>(value);
  }
}

template <class T, class Real>
OGIVE_DEVICE Packet Pack(const Real* values) {
  Packet packet;
  OGIVE_UNROLL
  for (int i = 0; i < 4; ++i) {
    if constexpr (sizeof(T) == 2) {
      packet.words[i] =
          NarrowPair(T{}, static_cast<float>(values[2 * i]), static_cast<float>(values[2 * i + 1]));
    } else if constexpr (sizeof(T) == 4) {
      packet.words[i] = BitCast<uint32_t>(static_cast<float>(values[i]));
    } else {
      packet.words[i] = static_cast<uint32_t>(BitCast<uint64_t>(values[i / 2]) >> i % 2 * 32);
    }
  }
  return packet;
}

}  // namespace ogive::cuda
