// linear-gelu's second half: y = gelu(sums + bias), from the wide sums that cuBLAS leaves.
#pragma once

#include <cstdint>

#include "cuda/kernel.h"

namespace ogive::cuda {

template <class T, class Tier>
struct Activation {
  using Wide = std::conditional_t<sizeof(T) == 8, double, float>;
  static constexpr int kWidth = kPacketBytes / sizeof(T);

  static int64_t Blocks(const ActivationPlan& plan) {
    const int64_t threads = plan.in_packets ? plan.count / kWidth : plan.count;
    return (threads + kBlockThreads - 1) / kBlockThreads;
  }

  // A thread loads before it stores, so the sums may lie in y.
  OGIVE_DEVICE static void Map(const ActivationPlan& plan, int64_t block, int thread) {
    const int64_t first = (block * kBlockThreads + thread) * (plan.in_packets ? kWidth : 1);
    if (first >= plan.count) return;
    const int64_t column = first - plan.columns.Divide(first) * plan.columns.value();
    const Wide* sums = static_cast<const Wide*>(plan.sums) + first;
    const T* bias = static_cast<const T*>(plan.bias);
    T* y = static_cast<T*>(plan.y) + first;
    const Tier f(plan.curve);
    if (!plan.in_packets) {
      *y = Narrow<T>(f.Value(*sums + (bias != nullptr ? Widen(bias[column]) : Wide{0})));
      return;
    }
    constexpr int kSumsInPacket = kPacketBytes / sizeof(Wide);
    const Packet biases = bias != nullptr ? LoadPacket(bias + column) : Packet{};
    typename Tier::Real out[kWidth];
    OGIVE_UNROLL
    for (int done = 0; done < kWidth; done += kSumsInPacket) {
      const Packet in = LoadPacket(sums + done);
      OGIVE_UNROLL
      for (int i = 0; i < kSumsInPacket; ++i) {
        out[done + i] = f.Value(Unpack(Wide{}, in, i) + Unpack(T{}, biases, done + i));
      }
    }
    StorePacket(y, Pack<T>(out));
  }
};

template <class Visit>
void VisitActivation(const Call& call, Visit visit) {
  VisitTypeAndTier(call, [&]<class T, class Tier>(T, Tier*) {
    if constexpr (Tier::kTakesBias) {
      visit(Activation<T, Tier>{});
    } else {
      ThrowNoKernel(call);
    }
  });
}

}  // namespace ogive::cuda
