// y = sign * factor * sum(gains) * x + shift + bias + the terms, for at most 64 elements: an
// operator with each kind of parameter.
#include <cstring>

#include "../op_kernel/blend_tiling.h"
#include "register/op_def_registry.h"

namespace optiling {

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  BlendTiling* tiling = context->GetTilingData<BlendTiling>();
  tiling->count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  if (tiling->count > 64) return ge::GRAPH_FAILED;
  const gert::Tensor* gains = context->GetInputTensor(1);
  int64_t gain = 0;
  for (int64_t i = 0; i < gains->GetShapeSize(); ++i) gain += gains->GetData<int64_t>()[i];
  const bool negates = std::strcmp(context->GetAttrs()->GetStr(1), "minus") == 0;
  tiling->factor = (negates ? -1 : 1) * *context->GetAttrs()->GetFloat(0) * gain;
  tiling->has_bias = context->GetOptionalInputShape(4) != nullptr;
  context->SetBlockDim(1);
  context->GetWorkspaceSizes(1)[0] = 4096;
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

class Blend : public OpDef {
 public:
  explicit Blend(const char* name) : OpDef(name) {
    const auto floats = [](OpParamDef& tensor) -> OpParamDef& {
      return tensor.DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    };
    floats(Input("x")).AutoContiguous();
    floats(Input("gains")).DataType({ge::DT_INT64, ge::DT_INT64}).ValueDepend(REQUIRED);
    floats(Input("shift")).Scalar();
    floats(Input("terms")).ParamType(DYNAMIC);
    floats(Input("bias")).ParamType(OPTIONAL);
    floats(Output("y"));
    Attr("scale_factor").AttrType(OPTIONAL).Float(1);
    Attr("sign").AttrType(OPTIONAL).String("plus");
    AICore().SetTiling(optiling::TilingFunc).AddConfig("ascend910b");
  }
};

OP_ADD(Blend);

}  // namespace ops
