// printf, DumpTensor and assertions. Defining ASCENDC_DUMP as 0 turns them all off in kernels, and
// NDEBUG turns off assertions. What depends on those macros has internal linkage.
#pragma once

#include <cassert>
#include <cstdint>
#include <cstdio>

#include "ascsim/membase/tensor.h"

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
#define ASCSIM_DUMPS false
#else
#define ASCSIM_DUMPS true
#endif

namespace ascsim {

// The device's printf knows its arguments' types, so `%d` prints any integer and `%f` a half.
struct Printable {
  template <class T>
  Printable(const T& value) {
    if constexpr (std::is_array_v<T> || std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
      const volatile void* address = value;
      whole = reinterpret_cast<int64_t>(address);
      is_pointer = true;
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      whole = static_cast<int64_t>(value);
      real = static_cast<double>(whole);
      bytes = sizeof(T);
    } else {
      real = static_cast<double>(value);
      whole = real > -9e18 && real < 9e18 ? static_cast<int64_t>(real) : 0;
    }
  }

  int64_t whole = 0;
  double real = 0;
  uint8_t bytes = 8;
  bool is_pointer = false;
};

struct Message {
  const char* format;
  const Printable* arguments;
  size_t count;
};

// Outside a kernel it always prints: host code reaches it through `using namespace AscendC`.
int Print(Message message, bool prints_in_kernels);
[[noreturn]] void FailAssertion(SourceLine where, const char* condition, Message message);
void Dump(Call call, const LocalView& view, Type type, uint32_t label, uint32_t count,
          const AscendC::ShapeInfo* shape);
void Dump(Call call, const GlobalView& view, Type type, uint32_t label, uint32_t count,
          const AscendC::ShapeInfo* shape);
// `data` points into the Unified Buffer or into global memory.
void Dump(Call call, const void* data, Type type, uint32_t label, uint32_t count);
void DumpRegister(Call call, const void* data, Type type, uint32_t label, uint32_t count);

// The floating types of 8 bits and less are shown as their bytes.
template <class T>
inline constexpr Type kDumpedAs = sizeof(T) == 1 && std::is_class_v<T> ? Type::kUint8 : TypeOf<T>();

template <class... Arguments>
[[noreturn]] void FailAssertionWith(SourceLine where, const char* condition,
                                    const char* format = "", const Arguments&... arguments) {
  const Printable list[] = {arguments..., 0};
  FailAssertion(where, condition, {format, list, sizeof...(arguments)});
}

}  // namespace ascsim

namespace AscendC {

template <class... Arguments>
static int printf(const char* format, const Arguments&... arguments) {
  const ascsim::Printable list[] = {arguments..., 0};
  return ascsim::Print({format, list, sizeof...(arguments)}, ASCSIM_DUMPS);
}

template <class... Arguments>
static void PRINTF(const char* format, const Arguments&... arguments) {
  AscendC::printf(format, arguments...);
}

template <class T, template <class> class Tensor>
static void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count, ASCSIM_WHERE) {
  if (!ASCSIM_DUMPS) return;
  ascsim::Dump({"DumpTensor", where}, tensor.view(), ascsim::kDumpedAs<T>, label, count, nullptr);
}

template <class T, template <class> class Tensor>
static void DumpTensor(const Tensor<T>& tensor, uint32_t label, uint32_t count,
                       const ShapeInfo& shape, ASCSIM_WHERE) {
  if (!ASCSIM_DUMPS) return;
  ascsim::Dump({"DumpTensor", where}, tensor.view(), ascsim::kDumpedAs<T>, label, count, &shape);
}

template <class T, template <class> class Tensor>
static void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t label, uint32_t offset,
                            uint32_t count, ASCSIM_WHERE) {
  DumpTensor(tensor[offset], label, count, where);
}

[[noreturn]] inline void Trap(ASCSIM_WHERE) {
  ascsim::FailAssertion(where, "Trap()", {"", nullptr, 0});
}

}  // namespace AscendC

#if ASCSIM_DUMPS && !defined(NDEBUG)
#define ascendc_assert(condition, ...) \
  ((condition) ? void()                \
               : ascsim::FailAssertionWith({__FILE__, __LINE__}, #condition, ##__VA_ARGS__))
#else
#define ascendc_assert(...) static_cast<void>(0)
#endif

// The device's assert may take a message, as printf does.
#undef assert
#define assert(...) ascendc_assert(__VA_ARGS__)
// On a card ASSERT is empty, and kernels exist that parse only for that reason.
#if defined(ASCENDC_CPU_DEBUG) && ASCENDC_CPU_DEBUG
#define ASSERT(...) ascendc_assert(__VA_ARGS__)
#else
#define ASSERT(...)
#endif
#define ASCENDC_ASSERT(condition, ...) ascendc_assert(condition)
