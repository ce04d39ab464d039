#pragma once

#include "core/core.h"
#include "library/recipes.h"

namespace ascsim::library {

// The bits of a recipe's constant, as half or float.
inline uint64_t ConstantAs(Type type, float value) {
  return type == Type::kHalf ? BitsOf(half(value)) : BitsOf(value);
}

// dav-3510 runs a recipe as one vector function, with its temporaries in registers. `working` is
// the type that it computes in.
void RunInRegisters(Core& core, Call call, const Recipe& recipe, Type working, const Operand& dst,
                    const Operand& src, uint32_t count);

}  // namespace ascsim::library
