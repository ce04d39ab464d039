// Ogive's C++20 interface. Every function may be called from many threads at once, and reports
// failure by throwing ogive::Error. docs/accuracy.md states what each Accuracy promises.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "ogive/export.h"
#include "ogive/view.hpp"

namespace ogive {

enum class Accuracy {
  kStandard,
  kFast,  // Bounds absolute error near zero, not relative error.
  kPrecise,
};

// Which GELU an operator applies: x * Phi(x), or the tanh form.
enum class Approximate { kNone, kTanh };

// Where the views' data lies. Host data is copied to the device and back as needed.
enum class Memory { kHost, kDevice };

// Each operator's inputs, then its outputs.
enum class Op {
  kErf,                // x -> y
  kGelu,               // x -> y
  kGeluTanh,           // x -> y
  kErfBackward,        // x, dy -> dx
  kGeluBackward,       // x, dy -> dx
  kGeluTanhBackward,   // x, dy -> dx
  kBiasGelu,           // x, bias -> gelu(x + bias), with bias along the last axis
  kGeglu,              // gate, up -> gelu(gate) * up
  kBiasGeluBackward,   // x, bias, dy -> dx, dbias
  kGegluBackward,      // gate, up, dy -> dgate, dup
  kLinearGelu,         // x [..., K], weight [N, K], perhaps bias [N] -> gelu(x weight^T + bias)
  kGeluQuick,          // x -> x * sigmoid(1.702 x)
  kSilu,               // x -> x * sigmoid(x)
  kGeluQuickBackward,  // x, dy -> dx
  kSiluBackward,       // x, dy -> dx
  kSwiglu,             // gate, up -> silu(gate) * up
  kSwigluBackward,     // gate, up, dy -> dgate, dup
  kErfc,               // x -> 1 - erf(x), on the cpu only
  kNdtr,               // x -> Phi(x), the normal distribution function, on the cpu only
};

// Something that the model saw and that would go wrong on a card.
struct Finding {
  std::string id;
  std::string severity;  // "error" or "warning"
  std::string file;
  int line = 0;
  std::string message;
};

struct ModelledTime {
  double task_us = 0;
  double vec_us = 0;
};

// What a `sim:` device says about a call. Other devices leave it as it is.
struct Report {
  std::optional<ModelledTime> modelled;
  std::vector<Finding> findings;
};

struct Options {
  Accuracy accuracy = Accuracy::kStandard;
  Approximate approximate = Approximate::kNone;
  // "cpu", "cuda", "cuda:N", "ascend", "sim:910b", "sim:950", or "sim:" and a SoC name.
  std::string_view device = "cpu";
  Memory memory = Memory::kHost;
  void* stream = nullptr;  // With Memory::kDevice: the stream that the work is queued on.
  Report* report = nullptr;
};

enum class ErrorCode {
  kKernelFault = 1,
  kInvalidArgument = 2,
  kUnavailable = 3,  // The device is absent, or lacks this operator, type or tier.
};

class OGIVE_API Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

// All operands have one type. An output may be the very view of an input, but may not otherwise
// share memory with any operand.
OGIVE_API void Run(Op op, std::span<const ConstView> inputs, std::span<const View> outputs,
                   const Options& options = {});

inline void Erf(const ConstView& x, const View& y, const Options& options = {}) {
  Run(Op::kErf, {&x, 1}, {&y, 1}, options);
}

inline void Gelu(const ConstView& x, const View& y, const Options& options = {}) {
  Run(Op::kGelu, {&x, 1}, {&y, 1}, options);
}

inline void GeluTanh(const ConstView& x, const View& y, const Options& options = {}) {
  Run(Op::kGeluTanh, {&x, 1}, {&y, 1}, options);
}

inline void GeluQuick(const ConstView& x, const View& y, const Options& options = {}) {
  Run(Op::kGeluQuick, {&x, 1}, {&y, 1}, options);
}

inline void Silu(const ConstView& x, const View& y, const Options& options = {}) {
  Run(Op::kSilu, {&x, 1}, {&y, 1}, options);
}

inline void Erfc(const ConstView& x, const View& y, const Options& options = {}) {
  Run(Op::kErfc, {&x, 1}, {&y, 1}, options);
}

inline void Ndtr(const ConstView& x, const View& y, const Options& options = {}) {
  Run(Op::kNdtr, {&x, 1}, {&y, 1}, options);
}

inline void Swiglu(const ConstView& gate, const ConstView& up, const View& y,
                   const Options& options = {}) {
  const ConstView inputs[] = {gate, up};
  Run(Op::kSwiglu, inputs, {&y, 1}, options);
}

// y is [..., N], and shares no memory with an input.
inline void LinearGelu(const ConstView& x, const ConstView& weight,
                       const std::optional<ConstView>& bias, const View& y,
                       const Options& options = {}) {
  const ConstView inputs[] = {x, weight, bias.value_or(ConstView())};
  Run(Op::kLinearGelu, {inputs, bias ? 3U : 2U}, {&y, 1}, options);
}

struct DeviceInfo {
  std::string name;
  bool built = false;
  bool available = false;
  std::string detail;  // What the device is, or why it is not available.
};

OGIVE_API std::vector<DeviceInfo> Devices();

OGIVE_API std::string_view Version() noexcept;

}  // namespace ogive
