// How a library call's templates reach its compiled code.
#pragma once

#include <cstdint>

#include "ascsim/membase/tensor.h"

namespace ascsim::library {

struct Arguments {
  Call call;
  Operand dst;
  Operand sources[2];
  const LocalView* scratch;
  uint32_t count;
};

}  // namespace ascsim::library

// A call's four forms: with or without scratch, and with a count or on all of its first source.
// `statement` may use `arguments`, and `...` is the template's parameters after T.
#define ASCSIM_LIBRARY_CALL(Name, SOURCES, statement, ...)                                     \
  ASCSIM_LIBRARY_FORM(Name, SOURCES, statement, &scratch.view(), count, (__VA_ARGS__),         \
                      const LocalTensor<uint8_t>& scratch, uint32_t count, ASCSIM_WHERE)       \
  ASCSIM_LIBRARY_FORM(Name, SOURCES, statement, nullptr, count, (__VA_ARGS__), uint32_t count, \
                      ASCSIM_WHERE)                                                            \
  ASCSIM_LIBRARY_FORM(Name, SOURCES, statement, &scratch.view(), src.GetSize(), (__VA_ARGS__), \
                      const LocalTensor<uint8_t>& scratch, ASCSIM_WHERE)                       \
  ASCSIM_LIBRARY_FORM(Name, SOURCES, statement, nullptr, src.GetSize(), (__VA_ARGS__), ASCSIM_WHERE)

#define ASCSIM_LIBRARY_FORM(Name, SOURCES, statement, scratch, count, options, ...)    \
  template <class T, ASCSIM_LIST options>                                              \
  void Name(const LocalTensor<T>& dst, ASCSIM_##SOURCES##_PARAMETERS, __VA_ARGS__) {   \
    const ascsim::library::Arguments arguments{                                        \
        {#Name, where}, dst.operand(), {ASCSIM_##SOURCES##_OPERANDS}, scratch, count}; \
    ASCSIM_LIST statement;                                                             \
  }
#define ASCSIM_LIST(...) __VA_ARGS__
#define ASCSIM_ONE_SOURCE_PARAMETERS const LocalTensor<T>& src
#define ASCSIM_ONE_SOURCE_OPERANDS src.operand()
#define ASCSIM_TWO_SOURCES_PARAMETERS const LocalTensor<T>&src, const LocalTensor<T>&src1
#define ASCSIM_TWO_SOURCES_OPERANDS src.operand(), src1.operand()

// For the calls that take one source of half or float. `options` are the compiled call's arguments.
#define ASCSIM_FLOATING_CALL(Name, options, ...)                                               \
  ASCSIM_LIBRARY_CALL(                                                                         \
      Name, ONE_SOURCE,                                                                        \
      (static_assert(!std::is_same_v<T, bfloat16_t>,                                           \
                     #Name " takes half or float: Cast to float first [unsupported-on-chip]"); \
       ascsim::library::Name options),                                                         \
      __VA_ARGS__)
