#pragma once

#include <cstdint>

#include "core/call.h"
#include "core/layout.h"
#include "cpu/plan.h"

namespace ogive::cpu {

// Where each operand's first element lies.
inline Pointers OriginsOf(const Call& call) {
  Pointers origins{};
  auto* next = origins.begin();
  for (const ConstView& view : call.inputs) {
    *next++ = static_cast<std::byte*>(const_cast<void*>(view.data()));
  }
  for (const View& view : call.outputs) *next++ = static_cast<std::byte*>(view.data());
  return origins;
}

// Applies a plan to elements [begin, end) of a layout's walk. Long dense stretches are used where
// they lie; anything else is gathered and scattered one small block at a time.
void Walk(const Plan& plan, const Layout& layout, const Pointers& origins, int64_t begin,
          int64_t end, ColumnSums* sums = nullptr);

}  // namespace ogive::cpu
