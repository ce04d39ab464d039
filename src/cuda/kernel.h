// What each thread of a launch does, and which instantiation a call uses.
#pragma once

#include <cstdint>
#include <type_traits>

#include "cuda/formulas.h"
#include "cuda/packet.h"
#include "cuda/plan.h"

namespace ogive::cuda {

template <class T, class Tier, Form kForm>
class Kernel {
 public:
  using Real = typename Tier::Real;
  static constexpr bool kSumsRows = kForm == Form::kBiasBackward;
  static constexpr int kThreads = kSumsRows ? kStripPackets * kRowLanes : kBlockThreads;
  static constexpr int kWidth = kPacketBytes / sizeof(T);
  using LaneSums = Real[kRowLanes][kStripPackets * kWidth];

  // Every form but dbias's. A thread loads before it stores, so it is safe in place.
  OGIVE_DEVICE static void Map(const Plan& plan, int64_t block, int thread) {
    const int64_t first = block * (kThreads * kPerThread) + thread;
    T* at[kPerThread][kOperands];
    Packet in[kPerThread][kInputs];
    OGIVE_UNROLL
    for (int i = 0; i < kPerThread; ++i) {
      if (first + i * kThreads >= plan.packets) break;
      plan.Locate(plan.head + (first + i * kThreads) * kWidth, at[i]);
      LoadPackets(at[i], in[i]);
    }
    OGIVE_UNROLL
    for (int i = 0; i < kPerThread; ++i) {
      if (first + i * kThreads >= plan.packets) break;
      Real out[kOutputs][kWidth];
      MapPacket(plan, in[i], at[i], out);
    }
    OGIVE_NO_UNROLL
    for (int64_t single = first; single < plan.singles && single < first + kPerThread * kThreads;
         single += kThreads) {
      MapElement(plan, single < plan.head ? single : single + plan.packets * kWidth);
    }
  }

  // dbias's first half: writes dx, and sums it, unrounded, over this thread's rows.
  OGIVE_DEVICE static void MapAndSum(const Plan& plan, int64_t block, int thread, LaneSums& sums) {
    const int lane = thread / kStripPackets;
    const int packet = thread % kStripPackets;
    const int64_t strip = block * (kStripPackets * kWidth);
    if (plan.packets == 0) {
      // Neighbouring threads take neighbouring columns.
      OGIVE_NO_UNROLL
      for (int i = packet; i < kStripPackets * kWidth && strip + i < plan.columns;
           i += kStripPackets) {
        Real sum = 0;
        for (int64_t row = lane; row < plan.rows; row += kRowLanes) {
          sum += MapElement(plan, row * plan.columns + strip + i);
        }
        sums[lane][i] = sum;
      }
      return;
    }
    const int64_t column = strip + packet * kWidth;
    Real sum[kWidth] = {};
    for (int64_t row = lane; row < plan.rows && column < plan.columns; row += kRowLanes) {
      T* at[kOperands];
      Packet in[kInputs];
      Real out[kOutputs][kWidth];
      plan.Locate(row * plan.columns + column, at);
      LoadPackets(at, in);
      MapPacket(plan, in, at, out);
      OGIVE_UNROLL
      for (int i = 0; i < kWidth; ++i) sum[i] += out[0][i];
    }
    OGIVE_UNROLL
    for (int i = 0; i < kWidth; ++i) sums[lane][packet * kWidth + i] = sum[i];
  }

  // dbias's second half, after the whole block has finished the first.
  OGIVE_DEVICE static void AddLanes(const Plan& plan, int64_t block, int thread,
                                    const LaneSums& sums) {
    const int64_t column = block * (kStripPackets * kWidth) + thread;
    if (thread >= kStripPackets * kWidth || column >= plan.columns) return;
    Real sum = 0;
    for (int lane = 0; lane < kRowLanes; ++lane) sum += sums[lane][thread];
    static_cast<T*>(plan.data[kOperands])[column * plan.axes[0].strides[kOperands]] =
        Narrow<T>(sum);
  }

 private:
  static constexpr int kInputs = kForm == Form::kForward                     ? 1
                                 : kSumsRows || kForm == Form::kGateBackward ? 3
                                                                             : 2;
  static constexpr int kOutputs = kForm == Form::kGateBackward ? 2 : 1;  // Without dbias.
  static constexpr int kOperands = kInputs + kOutputs;
  static constexpr int kPerThread = PacketsPerThread(kForm);

  using Wide = std::conditional_t<sizeof(T) == 8, double, float>;

  OGIVE_DEVICE static void LoadPackets(T* const (&at)[kOperands], Packet (&in)[kInputs]) {
    OGIVE_UNROLL
    for (int k = 0; k < kInputs; ++k) in[k] = LoadPacket(at[k]);
  }

  OGIVE_DEVICE static void MapPacket(const Plan& plan, const Packet (&in)[kInputs],
                                     T* const (&at)[kOperands], Real (&out)[kOutputs][kWidth]) {
    OGIVE_UNROLL
    for (int i = 0; i < kWidth; ++i) {
      Wide arguments[kInputs];
      Real results[kOutputs];
      OGIVE_UNROLL
      for (int k = 0; k < kInputs; ++k) arguments[k] = Unpack(T{}, in[k], i);
      Evaluate<kForm>(Tier(plan.curve), arguments, results);
      OGIVE_UNROLL
      for (int k = 0; k < kOutputs; ++k) out[k][i] = results[k];
    }
    OGIVE_UNROLL
    for (int k = 0; k < kOutputs; ++k) StorePacket(at[kInputs + k], Pack<T>(out[k]));
  }

  // Returns the first output, unrounded.
  OGIVE_DEVICE static Real MapElement(const Plan& plan, int64_t index) {
    T* at[kOperands];
    plan.Locate(index, at);
    Wide arguments[kInputs];
    Real results[kOutputs];
    OGIVE_UNROLL
    for (int k = 0; k < kInputs; ++k) arguments[k] = Widen(*at[k]);
    Evaluate<kForm>(Tier(plan.curve), arguments, results);
    OGIVE_UNROLL
    for (int k = 0; k < kOutputs; ++k) *at[kInputs + k] = Narrow<T>(results[k]);
    return results[0];
  }
};

template <bool kExists, class T, class Tier, Form kForm, class Visit>
bool VisitIf(Visit visit) {
  if constexpr (kExists) visit(Kernel<T, Tier, kForm>{});
  return kExists;
}

template <class T, class Tier, class Visit>
bool VisitForm(Form form, Visit visit) {
  switch (form) {
    case Form::kForward:
      return VisitIf<true, T, Tier, Form::kForward>(visit);
    case Form::kBackward:
      return VisitIf<true, T, Tier, Form::kBackward>(visit);
    case Form::kBias:
      return VisitIf<Tier::kTakesBias, T, Tier, Form::kBias>(visit);
    case Form::kBiasBackward:
      return VisitIf<Tier::kTakesBias, T, Tier, Form::kBiasBackward>(visit);
    case Form::kGate:
      return VisitIf<Tier::kGates, T, Tier, Form::kGate>(visit);
    case Form::kGateBackward:
      return VisitIf<Tier::kGates, T, Tier, Form::kGateBackward>(visit);
    case Form::kLinear:
      break;
  }
  return false;
}

// Calls visit(T{}, tier), where `tier` is a null pointer to the tier's type.
template <class T, class Visit>
void VisitTier(const Call& call, Visit visit) {
  if (call.options.accuracy == Accuracy::kPrecise)
    return visit(T{}, static_cast<Precise*>(nullptr));
  VisitCurve(call.curve, [&](auto f) { visit(T{}, static_cast<Standard<decltype(f)>*>(nullptr)); });
}

template <class Visit>
void VisitTypeAndTier(const Call& call, Visit visit) {
  switch (call.dtype) {
    case DType::kFloat32:
      return VisitTier<float>(call, visit);
    case DType::kFloat16:
      return VisitTier<Half>(call, visit);
    case DType::kBFloat16:
      return VisitTier<BFloat16>(call, visit);
    case DType::kFloat64:
      return visit(0.0, static_cast<Precise*>(nullptr));
  }
}

// Calls visit(Kernel<...>{}) with the kernel for this call. Throws Error if there is none.
template <class Visit>
void VisitKernel(const Call& call, Visit visit) {
  bool exists = false;
  VisitTypeAndTier(call, [&]<class T, class Tier>(T, Tier*) {
    exists = VisitForm<T, Tier>(call.info.form, visit);
  });
  if (!exists) ThrowNoKernel(call);
}

}  // namespace ogive::cuda
