// Vector functions: the stretches of a kernel that run on the vector unit's registers.
#pragma once

#include <cstdint>
#include <utility>

#include "ascsim/keywords.h"
#include "ascsim/membase/operands.h"

#define __no_simd_vf_fusion__
#define __VEC_SCOPE__                                                           \
  if (const ascsim::reg::FunctionScope ascsim_in_vector_scope{"__VEC_SCOPE__"}; \
      ascsim_in_vector_scope)

namespace ascsim::reg {

// The register calls of its lifetime become one instruction of the vector pipe. An inner scope
// belongs to the outer one.
class FunctionScope {
 public:
  explicit FunctionScope(const char* name, ASCSIM_WHERE);
  ~FunctionScope() noexcept(false);
  FunctionScope(const FunctionScope&) = delete;
  FunctionScope& operator=(const FunctionScope&) = delete;

  explicit operator bool() const { return true; }  // For the `if` of __VEC_SCOPE__.

 private:
  Call call_;
  bool is_outermost_;
};

// The front end starts each __simd_vf__ function with this.
inline FunctionScope OpenFunction(const char* name, ASCSIM_WHERE) {
  return FunctionScope(name, where);
}

void CountTrip(uint32_t unroll);

// The front end puts this at the end of each iteration of a loop, for the timing model.
constexpr void CloseTrip(uint32_t unroll) {
  if (!__builtin_is_constant_evaluated()) CountTrip(unroll);
}

template <class First, class... Rest>
First FirstParameterOf(void (*function)(First, Rest...));

// A variadic function can learn its caller's line only from an argument.
template <auto kFunction>
using FirstArgument = Located<decltype(FirstParameterOf(kFunction))>;

}  // namespace ascsim::reg

#define ASCSIM_VECTOR_FUNCTION_CALL(Name)                                  \
  template <auto kFunction, class... Rest>                                 \
  void Name(ascsim::reg::FirstArgument<kFunction> first, Rest&&... rest) { \
    const ascsim::reg::FunctionScope scope(#Name, first.where);            \
    kFunction(first.value, std::forward<Rest>(rest)...);                   \
  }                                                                        \
  template <auto kFunction>                                                \
  void Name(ASCSIM_WHERE) {                                                \
    const ascsim::reg::FunctionScope scope(#Name, where);                  \
    kFunction();                                                           \
  }

#if ASCSIM_ARCH == 3510
ASCSIM_VECTOR_FUNCTION_CALL(asc_vf_call)
namespace AscendC {
ASCSIM_VECTOR_FUNCTION_CALL(VF_CALL)
}
#endif

#undef ASCSIM_VECTOR_FUNCTION_CALL
