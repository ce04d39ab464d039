// y = factor * x + 1 for a matrix, and factor * x otherwise: a project of the classic kind.
#include "register/op_def_registry.h"
#include "scale_tiling.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

static ge::graphStatus TilingFunc(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  uint64_t room = 0;
  platform_ascendc::PlatformAscendC(context->GetPlatformInfo())
      .GetCoreMemSize(platform_ascendc::CoreMemType::UB, room);
  // The 310B has 248 KB, less 256 bytes here.
  if (shape.GetShapeSize() > 1024 || room / 1024 != 247) return ge::GRAPH_FAILED;
  float terms[2] = {*context->GetAttrs()->GetFloat(0), 1};
  ScaleTilingData tiling;
  tiling.set_count(shape.GetShapeSize());
  tiling.set_terms(terms);
  gert::TilingData* raw = context->GetRawTilingData();
  tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
  raw->SetDataSize(tiling.GetDataSize());
  context->SetBlockDim(1);
  context->SetTilingKey(shape.GetDimNum() == 2 ? 2 : 1);
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

class Scale : public OpDef {
 public:
  explicit Scale(const char* name) : OpDef(name) {
    for (OpParamDef* tensor : {&Input("x"), &Output("y")}) {
      tensor->ParamType(REQUIRED)
          .DataType({ge::DT_FLOAT16, ge::DT_FLOAT})
          .Format({ge::FORMAT_ND, ge::FORMAT_ND});
    }
    Attr("factor").AttrType(OPTIONAL).Float(2);
    AICore().SetTiling(optiling::TilingFunc).AddConfig("ascend310b");
  }
};

OP_ADD(Scale);

}  // namespace ops
