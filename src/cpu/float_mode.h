#pragma once

#include <cfenv>
#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace ogive::cpu {

// Flushing is for x86 alone; see subnormals-inl.h.
enum class Subnormals : uint8_t { kKept, kFlushed };

// While it lives, this thread rounds to nearest and traps nothing, whatever the caller had set.
// Writing the control register is slow, so that happens only if it must.
class FloatMode {
 public:
  FloatMode(const FloatMode&) = delete;
  FloatMode& operator=(const FloatMode&) = delete;

#if defined(__x86_64__) || defined(__aarch64__)
  explicit FloatMode(Subnormals subnormals)
      : wanted_(kDefault | (subnormals == Subnormals::kFlushed ? kFlush : 0)), saved_(Read()) {
    if (Differs()) Write(wanted_);
  }
  ~FloatMode() {
    if (Differs()) Write(saved_);
  }

 private:
#if defined(__x86_64__)
  static constexpr uint64_t kDefault = 0x1f80;
  static constexpr uint64_t kFlush = 0x8040;  // Results (FTZ) and operands (DAZ).
  static constexpr uint64_t kStatusFlags = 0x3f;
  static uint64_t Read() { return _mm_getcsr(); }
  static void Write(uint64_t mode) { _mm_setcsr(mode); }
#else
  static constexpr uint64_t kDefault = 0;
  static constexpr uint64_t kFlush = 0;
  static constexpr uint64_t kStatusFlags = 0;
  static uint64_t Read() {
    uint64_t mode;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void Write(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#endif
  bool Differs() const { return (saved_ & ~kStatusFlags) != wanted_; }

  uint64_t wanted_;
  uint64_t saved_;
#else
  explicit FloatMode(Subnormals /*subnormals*/) {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~FloatMode() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
#endif
};

}  // namespace ogive::cpu
