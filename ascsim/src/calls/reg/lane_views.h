// Registers and masks, seen as arrays of lanes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "ascsim/regbase/registers.h"

namespace ascsim::reg {

inline constexpr uint32_t kMaskBits = kRegisterBytes;

inline bool BitOf(const MaskReg& mask, uint32_t bit) {
  return (mask.bits[bit / 64] >> bit % 64 & 1) != 0;
}
inline void SetBit(MaskReg& mask, uint32_t bit, bool value = true) {
  mask.bits[bit / 64] |= static_cast<uint64_t>(value) << bit % 64;
}

// The bits of one word that the elements obey when a register has this many lanes.
inline uint64_t LaneBits(uint32_t lanes) {
  return lanes == 256 ? ~0ULL : lanes == 128 ? ~0ULL / 3 : lanes == 64 ? ~0ULL / 15 : ~0ULL / 255;
}

// Which lanes a mask enables. A null mask enables all.
class ActiveLanes {
 public:
  ActiveLanes(const MaskReg* mask, uint32_t lanes) : mask_(mask), lanes_(lanes) {}

  bool operator[](uint32_t lane) const {
    return mask_ == nullptr || BitOf(*mask_, lane * (kMaskBits / lanes_));
  }
  bool all() const {
    if (mask_ == nullptr) return true;
    const uint64_t* bits = mask_->bits;
    return (~(bits[0] & bits[1] & bits[2] & bits[3]) & LaneBits(lanes_)) == 0;
  }

 private:
  const MaskReg* mask_;
  uint32_t lanes_;
};

// A copy of a register's elements, in order. Results are built in one, so operands may overlap.
class Lanes {
 public:
  // All zero.
  static Lanes Like(const Vector& vector) {
    Lanes lanes(vector.element_bytes);
    std::memset(lanes.bytes_, 0, sizeof lanes.bytes_);
    return lanes;
  }

  static Lanes Of(const Vector& vector) {
    Lanes lanes(vector.element_bytes);
    if (!vector.is_pair) {
      std::memcpy(lanes.bytes_, vector.at->bytes, kRegisterBytes);
      return lanes;
    }
    for (uint32_t word = 0; word < 2 * vector.lanes(); ++word) {
      std::memcpy(lanes.bytes_ + 4 * word, vector.at[word % 2].bytes + word / 2 * 4, 4);
    }
    return lanes;
  }

  void WriteTo(const Vector& vector) const {
    if (!vector.is_pair) {
      std::memcpy(vector.at->bytes, bytes_, kRegisterBytes);
      return;
    }
    for (uint32_t word = 0; word < 2 * vector.lanes(); ++word) {
      std::memcpy(vector.at[word % 2].bytes + word / 2 * 4, bytes_ + 4 * word, 4);
    }
  }

  // Writes the active lanes. The others keep their values if it `merges`, and else become zero.
  void WriteTo(const Vector& vector, const MaskReg* mask, bool merges = false) {
    const ActiveLanes active(mask, vector.lanes());
    if (!active.all()) {
      const Lanes old = merges ? Of(vector) : Like(vector);
      for (uint32_t lane = 0; lane < vector.lanes(); ++lane) {
        if (!active[lane]) Set(lane, old[lane]);
      }
    }
    WriteTo(vector);
  }

  // A lane's bits, zero-extended.
  uint64_t operator[](uint32_t lane) const {
    switch (element_bytes_) {
      case 1:
        return Read<uint8_t>(lane);
      case 2:
        return Read<uint16_t>(lane);
      case 4:
        return Read<uint32_t>(lane);
      default:
        return Read<uint64_t>(lane);
    }
  }

  void Set(uint32_t lane, uint64_t bits) {
    switch (element_bytes_) {
      case 1:
        return Write<uint8_t>(lane, bits);
      case 2:
        return Write<uint16_t>(lane, bits);
      case 4:
        return Write<uint32_t>(lane, bits);
      default:
        return Write<uint64_t>(lane, bits);
    }
  }

  unsigned char* data() { return bytes_; }
  const unsigned char* data() const { return bytes_; }

 private:
  explicit Lanes(uint32_t element_bytes) : element_bytes_(element_bytes) {}

  template <class T>
  T Read(uint32_t lane) const {
    T value;
    std::memcpy(&value, bytes_ + lane * sizeof value, sizeof value);
    return value;
  }
  template <class T>
  void Write(uint32_t lane, T value) {
    std::memcpy(bytes_ + lane * sizeof value, &value, sizeof value);
  }

  alignas(32) unsigned char bytes_[2 * kRegisterBytes];
  uint32_t element_bytes_;
};

// Another register of the same type.
inline Vector Alike(Vector vector, Register* other) {
  vector.at = other;
  return vector;
}

// Calls visit(T{}) with the unsigned type of that size, so that a loop over lanes can vectorise.
template <class Visit>
void VisitWidth(uint32_t bytes, Visit visit) {
  switch (bytes) {
    case 1:
      return visit(uint8_t{});
    case 2:
      return visit(uint16_t{});
    case 4:
      return visit(uint32_t{});
    default:
      return visit(uint64_t{});
  }
}

// to[i * to_step] = from[i * from_step], for elements of `bytes` each.
inline void CopyStrided(void* to, uint32_t to_step, const void* from, uint32_t from_step,
                        uint32_t bytes, uint32_t count) {
  VisitWidth(bytes, [=](auto element) {
    for (size_t i = 0; i < count; ++i) {
      std::memcpy(static_cast<char*>(to) + i * to_step * sizeof element,
                  static_cast<const char*>(from) + i * from_step * sizeof element, sizeof element);
    }
  });
}

}  // namespace ascsim::reg
