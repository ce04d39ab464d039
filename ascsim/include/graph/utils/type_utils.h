#pragma once

#include <cstdint>
#include <string>

#include "graph/ascend_string.h"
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
  static std::string FormatToSerialString(Format format);    // "ND"

  static AscendString DataTypeToAscendString(DataType type) {
    return DataTypeToSerialString(type).c_str();
  }
  static AscendString FormatToAscendString(Format format) {
    return FormatToSerialString(format).c_str();
  }
};

}  // namespace ge
