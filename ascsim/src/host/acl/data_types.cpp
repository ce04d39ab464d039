#include "acl/acl_base.h"
#include "ascsim/float16.h"
#include "graph/types.h"

float aclFloat16ToFloat(aclFloat16 value) { return half::FromBits(value); }

aclFloat16 aclFloatToFloat16(float value) { return half(value).bits(); }

size_t aclDataTypeSize(aclDataType dataType) {
  const int bytes = ge::GetSizeByDataType(static_cast<ge::DataType>(dataType));
  return bytes > 0 ? bytes : 0;
}
