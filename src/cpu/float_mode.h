#pragma once

#include <atomic>
#include <cfenv>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace ogive::cpu {

// Flushing is for x86 alone; see subnormals-inl.h.
enum class Subnormals : uint8_t { kKept, kFlushed };

#if defined(__x86_64__)
// True but on AMD's Zen, which takes subnormals at full speed in a fused multiply-add.
// OGIVE_FLUSH_SUBNORMALS=1 or 0 overrides that.
inline bool FlushesOnAvx2() {
  static std::atomic<int> flushes{-1};
  if (flushes.load(std::memory_order_relaxed) < 0) [[unlikely]] {
    const char* const given = std::getenv("OGIVE_FLUSH_SUBNORMALS");
    const std::string_view setting = given == nullptr ? "" : given;
    __builtin_cpu_init();
    const bool is_zen = __builtin_cpu_is("amd") && !__builtin_cpu_is("amdfam15h");
    flushes = setting == "1" || (setting != "0" && !is_zen);
  }
  return flushes.load(std::memory_order_relaxed) == 1;
}
#endif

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
