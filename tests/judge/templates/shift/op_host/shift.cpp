// y = x + amount. With the variable FAULT, some lengths of int32 get a tile that is too large.
#include <cstdlib>

#include "../op_kernel/shift_tiling.h"
#include "register/op_def_registry.h"

static ge::graphStatus Tile(gert::TilingContext* context) {
  static const bool has_fault = std::getenv("FAULT") != nullptr;
  ShiftTiling& plan = *context->GetTilingData<ShiftTiling>();
  plan.length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  plan.amount = *context->GetAttrs()->GetInt(0);
  const bool is_integer = context->GetInputDesc(0)->GetDataType() == ge::DT_INT32;
  plan.tile = has_fault && is_integer && plan.length % 1048 == 8 ? plan.length * 16 : TILE;
  context->SetBlockDim(1);
  return ge::GRAPH_SUCCESS;
}

namespace ops {

class Shift : public OpDef {
 public:
  explicit Shift(const char* name) : OpDef(name) {
    for (OpParamDef* tensor : {&Input("x"), &Output("y")}) {
      tensor->ParamType(REQUIRED)
          .DataType({ge::DT_FLOAT, ge::DT_INT32})
          .Format({ge::FORMAT_ND, ge::FORMAT_ND});
    }
    Attr("amount").Int();
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};

OP_ADD(Shift);

}  // namespace ops
