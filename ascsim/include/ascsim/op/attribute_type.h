#pragma once

#include <cstdint>

namespace ascsim::op {

enum class AttributeType : uint8_t {
  kInt,
  kBool,
  kFloat,
  kString,
  kIntList,
  kBoolList,
  kFloatList,
  kIntLists
};

}  // namespace ascsim::op
