// The logging and checking macros of the toolkit's op_common.
#pragma once

#include <cinttypes>
#include <cstdio>
#include <string>
#include <type_traits>

#include "ascsim/op/common/export.h"
#include "register/op_def_registry.h"

namespace ascsim::op {

// Prints one line to stderr.
void LogError(const char* format, ...);

// GCC lets a class pass through `...`, and projects do so in messages that they have never seen.
template <class T>
auto Printable(const T& value) {
  if constexpr (std::is_same_v<T, std::string>) {
    return value.c_str();
  } else if constexpr (std::is_class_v<T>) {
    return "?";
  } else {
    return value;
  }
}

template <class... Values>
void LogErrorOf(const char* format, const Values&... values) {
  LogError(format, Printable(values)...);
}

// Declared only. The toolkit hides these levels, and their arguments must still compile.
template <class... Values>
int HiddenLog(const Values&... values);

inline void LogInvalid(const char* what, const std::string& name, const std::string& value,
                       const char* link, const std::string& more) {
  LogError("%s has the %s %s%s%s", name.c_str(), what, value.c_str(), link, more.c_str());
}

}  // namespace ascsim::op

namespace Ops::Base {

inline const char* GetSafeStr(const char* text) { return text; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }

inline const char* GetOpInfo(const char* name) { return name != nullptr ? name : "nil"; }
inline std::string GetOpInfo(const std::string& name) { return name; }
inline std::string GetOpInfo(const gert::ExtendedKernelContext* context) {
  return context != nullptr ? context->GetNodeName() : "nil";
}

std::string ToString(ge::DataType type);
std::string ToString(ge::Format format);
std::string ToString(const gert::Shape& shape);
std::string ToString(const std::vector<const gert::Shape*>& shapes);

}  // namespace Ops::Base

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3
constexpr int OP = 63;
inline int CheckLogLevel(int /*module*/, int level) { return level >= DLOG_ERROR ? 1 : 0; }

#define ASCSIM_HIDDEN_LOG(...)                                       \
  do {                                                               \
    static_cast<void>(sizeof(::ascsim::op::HiddenLog(__VA_ARGS__))); \
  } while (false)
#define OP_LOGD ASCSIM_HIDDEN_LOG
#define OP_LOGI ASCSIM_HIDDEN_LOG
#define OP_LOGW ASCSIM_HIDDEN_LOG
#define D_OP_LOGD ASCSIM_HIDDEN_LOG
#define D_OP_LOGI ASCSIM_HIDDEN_LOG
#define D_OP_LOGW ASCSIM_HIDDEN_LOG
#define REPORT_INNER_ERR_MSG ASCSIM_HIDDEN_LOG
#define REPORT_PREDEFINED_ERR_MSG ASCSIM_HIDDEN_LOG

#define OP_LOGE(source, ...)               \
  do {                                     \
    ASCSIM_HIDDEN_LOG(source);             \
    ::ascsim::op::LogErrorOf(__VA_ARGS__); \
  } while (false)
#define D_OP_LOGE OP_LOGE
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define OP_LOGE_LIBOPAPI_REPORT OP_LOGE

#define OP_CHECK_IF(failed, log, leave) \
  do {                                  \
    if (failed) {                       \
      log;                              \
      leave;                            \
    }                                   \
  } while (false)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                          \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), \
              return ge::GRAPH_FAILED)

// These take the operator, a parameter, its value, and then the right value or a reason.
#define ASCSIM_EXPECTED(what, source, name, value, right)                                     \
  ::ascsim::op::LogInvalid(what, std::string(name), std::string(value), ", and should have ", \
                           std::string(right))
#define ASCSIM_BECAUSE(what, source, name, value, reason) \
  ::ascsim::op::LogInvalid(what, std::string(name), std::string(value), ": ", std::string(reason))

#define OP_LOGE_FOR_INVALID_DTYPE(...) ASCSIM_EXPECTED("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) ASCSIM_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) ASCSIM_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(...) ASCSIM_EXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) ASCSIM_EXPECTED("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) ASCSIM_EXPECTED("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) ASCSIM_EXPECTED("stride", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) ASCSIM_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) ASCSIM_BECAUSE("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) ASCSIM_BECAUSE("types", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) ASCSIM_BECAUSE("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) ASCSIM_BECAUSE("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) ASCSIM_BECAUSE("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) ASCSIM_BECAUSE("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) ASCSIM_BECAUSE("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) ASCSIM_BECAUSE("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) ASCSIM_BECAUSE("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) ASCSIM_BECAUSE("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) ASCSIM_BECAUSE("sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) ASCSIM_BECAUSE("tensor counts", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) ASCSIM_BECAUSE("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) ASCSIM_BECAUSE("values", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(...) ASCSIM_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) ASCSIM_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) ASCSIM_EXPECTED("type", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) ASCSIM_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(source, name, count, right) \
  ASCSIM_EXPECTED("tensor count", source, name, std::to_string(count), right)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(source, index, shape, right) \
  ASCSIM_EXPECTED("shape", source, "input " + std::to_string(index), shape, right)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(source, index, size, right) \
  ASCSIM_EXPECTED("size", source, "input " + std::to_string(index), size, right)
#define OP_LOGE_WITH_INVALID_INPUT(source, name) OP_LOGE(source, "%s is missing", std::string(name))
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(source, value, name, op, reason) \
  ASCSIM_BECAUSE("value", source, name, value, reason)
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(source, name, reason) \
  OP_LOGE(source, "%s: %s", std::string(name), std::string(reason))
