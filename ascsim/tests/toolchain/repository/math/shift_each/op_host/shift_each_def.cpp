// y[i] = x[i] + 2 * shift + 100 + the last of `steps`, for a list x.
#include "register/op_def_registry.h"

namespace ops {

class ShiftEach : public OpDef {
 public:
  explicit ShiftEach(const char* name) : OpDef(name) {
    Input("x").ParamType(DYNAMIC).DataType({ge::DT_INT8}).Format({ge::FORMAT_ND});
    Input("shift").ValueDepend(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Output("y").ParamType(DYNAMIC).DataType({ge::DT_INT8}).Format({ge::FORMAT_ND});
    Attr("steps").ListListInt();
    // Only aclnn calls it, whose caller gives the outputs, so it sets no shape.
    SetInferShape([](gert::InferShapeContext*) { return ge::GRAPH_SUCCESS; });
    OpAICoreConfig config;
    config.Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_NCHW});
    config.Output("y").DataType({ge::DT_FLOAT});
    AICore().AddConfig("ascend910b", config).AddConfig("ascend950");
  }
};

OP_ADD(ShiftEach);

}  // namespace ops
