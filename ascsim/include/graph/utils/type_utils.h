#pragma once

#include <cstdint>
#include <string>

#include "graph/types.h"

namespace ge {

class TypeUtils {
 public:
  static bool GetDataTypeLength(DataType type, uint32_t& bytes) {
    if (GetSizeByDataType(type) < 0) return false;
    bytes = GetSizeByDataType(type);
    return true;
  }

  static std::string DataTypeToSerialString(DataType type);  // "DT_FLOAT"
};

}  // namespace ge
