// The C entry points, as a thin layer over the C++ ones.
#include <cstdio>
#include <new>

#include "core/call.h"
#include "core/names.h"
#include "ogive/ogive.h"
#include "ogive/ogive.hpp"
#include "ogive/threads.hpp"

namespace ogive {
namespace {

static_assert(OGIVE_FLOAT16 == static_cast<int>(DType::kFloat16) &&
              OGIVE_BFLOAT16 == static_cast<int>(DType::kBFloat16) &&
              OGIVE_FLOAT64 == static_cast<int>(DType::kFloat64) &&
              OGIVE_ACCURACY_FAST == static_cast<int>(Accuracy::kFast) &&
              OGIVE_ACCURACY_PRECISE == static_cast<int>(Accuracy::kPrecise) &&
              OGIVE_APPROXIMATE_TANH == static_cast<int>(Approximate::kTanh) &&
              OGIVE_MEMORY_DEVICE == static_cast<int>(Memory::kDevice));

// A fixed buffer, so that reporting a failure cannot fail.
thread_local char last_error[2048];

ogive_status Fail(ogive_status status, const char* message) noexcept {
  std::snprintf(last_error, sizeof last_error, "%s", message);
  return status;
}

template <class Body>
ogive_status Guarded(Body body) noexcept {
  try {
    body();
    return OGIVE_OK;
  } catch (const Error& error) {
    return Fail(static_cast<ogive_status>(error.code()), error.what());
  } catch (const std::bad_alloc&) {
    return Fail(OGIVE_UNAVAILABLE, "out of memory");
  } catch (const std::exception& error) {
    return Fail(OGIVE_KERNEL_FAULT, error.what());
  } catch (...) {
    return Fail(OGIVE_KERNEL_FAULT, "an exception of unknown type");
  }
}

View ToView(const ogive_view* views, std::size_t index, const OperandInfo& role) {
  if (views == nullptr) ThrowInvalid(std::string(role.name) + " is a null pointer");
  const ogive_view& view = views[index];
  if (view.rank < 0 || (view.rank > 0 && view.shape == nullptr)) {
    ThrowInvalid(std::string(role.name) +
                 (view.rank < 0 ? " has a negative rank" : " has no shape"));
  }
  const std::size_t rank = view.rank;
  return {const_cast<void*>(view.data),
          static_cast<DType>(view.dtype),
          {view.shape, rank},
          {view.strides, view.strides == nullptr ? 0 : rank}};
}

Options ToOptions(const ogive_options* given) {
  Options options;
  if (given == nullptr) return options;
  options.accuracy = static_cast<Accuracy>(given->accuracy);
  options.approximate = static_cast<Approximate>(given->approximate);
  options.memory = static_cast<Memory>(given->memory);
  if (given->device != nullptr) options.device = given->device;
  options.stream = given->stream;
  return options;
}

void RunFromC(const OperatorInfo& info, const ogive_view* inputs, std::size_t input_count,
              const ogive_view* outputs, const ogive_options* options) {
  ConstView read[kMaxInputs];
  View written[kMaxOutputs];
  for (std::size_t i = 0; i < input_count; ++i) read[i] = ToView(inputs, i, info.inputs[i]);
  for (std::size_t i = 0; i < info.output_count; ++i)
    written[i] = ToView(outputs, i, info.outputs[i]);
  Run(info.op, {read, input_count}, {written, info.output_count}, ToOptions(options));
}

ogive_status RunUnary(Op op, const ogive_view* x, const ogive_view* y,
                      const ogive_options* options) {
  return Guarded([&] { RunFromC(Describe(op), x, 1, y, options); });
}

}  // namespace
}  // namespace ogive

ogive_status ogive_erf(const ogive_view* x, const ogive_view* y, const ogive_options* options) {
  return ogive::RunUnary(ogive::Op::kErf, x, y, options);
}

ogive_status ogive_gelu(const ogive_view* x, const ogive_view* y, const ogive_options* options) {
  return ogive::RunUnary(ogive::Op::kGelu, x, y, options);
}

ogive_status ogive_gelu_tanh(const ogive_view* x, const ogive_view* y,
                             const ogive_options* options) {
  return ogive::RunUnary(ogive::Op::kGeluTanh, x, y, options);
}

ogive_status ogive_gelu_quick(const ogive_view* x, const ogive_view* y,
                              const ogive_options* options) {
  return ogive::RunUnary(ogive::Op::kGeluQuick, x, y, options);
}

ogive_status ogive_silu(const ogive_view* x, const ogive_view* y, const ogive_options* options) {
  return ogive::RunUnary(ogive::Op::kSilu, x, y, options);
}

ogive_status ogive_erfc(const ogive_view* x, const ogive_view* y, const ogive_options* options) {
  return ogive::RunUnary(ogive::Op::kErfc, x, y, options);
}

ogive_status ogive_ndtr(const ogive_view* x, const ogive_view* y, const ogive_options* options) {
  return ogive::RunUnary(ogive::Op::kNdtr, x, y, options);
}

ogive_status ogive_swiglu(const ogive_view* gate, const ogive_view* up, const ogive_view* y,
                          const ogive_options* options) {
  return ogive::Guarded([&] {
    const ogive::OperatorInfo& info = ogive::Describe(ogive::Op::kSwiglu);
    ogive::Swiglu(ogive::ToView(gate, 0, info.inputs[0]), ogive::ToView(up, 0, info.inputs[1]),
                  ogive::ToView(y, 0, info.outputs[0]), ogive::ToOptions(options));
  });
}

ogive_status ogive_linear_gelu(const ogive_view* x, const ogive_view* weight,
                               const ogive_view* bias, const ogive_view* y,
                               const ogive_options* options) {
  return ogive::Guarded([&] {
    const ogive::OperatorInfo& info = ogive::Describe(ogive::Op::kLinearGelu);
    const auto view = [&](const ogive_view* given, std::size_t input) -> ogive::ConstView {
      return ogive::ToView(given, 0, info.inputs[input]);
    };
    ogive::LinearGelu(view(x, 0), view(weight, 1),
                      bias != nullptr ? std::optional(view(bias, 2)) : std::nullopt,
                      ogive::ToView(y, 0, info.outputs[0]), ogive::ToOptions(options));
  });
}

ogive_status ogive_run(const char* op, const ogive_view* inputs, int32_t input_count,
                       const ogive_view* outputs, int32_t output_count,
                       const ogive_options* options) {
  return ogive::Guarded([&] {
    const ogive::OperatorInfo& info = ogive::ParseOperator(op == nullptr ? "" : op);
    ogive::CheckOperandCounts(info, input_count, output_count);
    ogive::RunFromC(info, inputs, input_count, outputs, options);
  });
}

ogive_status ogive_set_num_threads(int32_t count) {
  return ogive::Guarded([&] { ogive::SetNumThreads(count); });
}

const char* ogive_last_error(void) { return ogive::last_error; }

const char* ogive_version(void) { return OGIVE_VERSION; }
