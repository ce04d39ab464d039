// The one parallel-for that all CPU work goes through.
#pragma once

#include <cstdint>

namespace ogive::cpu {

void ParallelFor(int64_t count, void (*body)(const void* context, int64_t index),
                 const void* context);

// Calls body(i) for each i in [0, count), in the default floating-point mode. Threads take indices
// as they become free, so one that starts late costs nothing. `body` must not throw.
template <class Body>
void ParallelFor(int64_t count, const Body& body) {
  ParallelFor(
      count, [](const void* context, int64_t i) { (*static_cast<const Body*>(context))(i); },
      &body);
}

}  // namespace ogive::cpu
