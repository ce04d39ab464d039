// How a library call's templates reach its compiled code.
#pragma once

#include <cstdint>

#include "ascsim/membase/repeat_params.h"

namespace ascsim::library {

struct Site {
  Call call;
  const LocalView* scratch;  // Null: it lies above the TPipe's buffers.
};

// Of a call that works element by element. A source may be a scalar.
struct Arguments : Site {
  Operand dst;
  Operand sources[3];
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

#define ASCSIM_LIBRARY_FORM(Name, SOURCES, statement, scratch, count, options, ...)      \
  template <class T, ASCSIM_LIST options>                                                \
  void Name(const LocalTensor<T>& dst, ASCSIM_##SOURCES##_PARAMETERS, __VA_ARGS__) {     \
    const ascsim::library::Arguments arguments{                                          \
        {{#Name, where}, scratch}, dst.operand(), {ASCSIM_##SOURCES##_OPERANDS}, count}; \
    ASCSIM_LIST statement;                                                               \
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

// One form of any other call. `options` are the template's parameters and `parameters` the
// function's, both in parentheses. `...` is its body, which may use `site`.
#define ASCSIM_CALL_FORM(Name, options, parameters, scratch, ...) \
  template <ASCSIM_LIST options>                                  \
  void Name(ASCSIM_LIST parameters, ASCSIM_WHERE) {               \
    const ascsim::library::Site site{{#Name, where}, scratch};    \
    __VA_ARGS__;                                                  \
  }
#define ASCSIM_WITHOUT_SCRATCH(Name, options, parameters, ...) \
  ASCSIM_CALL_FORM(Name, options, parameters, nullptr, __VA_ARGS__)
// The scratch stands between the parameters `before` and `after`.
#define ASCSIM_WITH_SCRATCH(Name, options, before, after, ...)                                   \
  ASCSIM_CALL_FORM(Name, options,                                                                \
                   (ASCSIM_LIST before, const LocalTensor<uint8_t>& scratch, ASCSIM_LIST after), \
                   &scratch.view(), __VA_ARGS__)
#define ASCSIM_SCRATCH_OPTIONAL(Name, options, before, after, ...) \
  ASCSIM_WITH_SCRATCH(Name, options, before, after, __VA_ARGS__)   \
  ASCSIM_WITHOUT_SCRATCH(Name, options, (ASCSIM_LIST before, ASCSIM_LIST after), __VA_ARGS__)

// The usual first parameters, and the Arguments that a body makes of them.
#define ASCSIM_DST_SRC const LocalTensor<T>&dst, const LocalTensor<T>&src
#define ASCSIM_DST_SRC0_SRC1 \
  const LocalTensor<T>&dst, const LocalTensor<T>&src0, const LocalTensor<T>&src1
#define ASCSIM_ARGUMENTS(...) \
  ascsim::library::Arguments { site, dst.operand(), {__VA_ARGS__}, count }
