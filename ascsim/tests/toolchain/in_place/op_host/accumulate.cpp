// total += step, for 64 elements. Accumulate has no output; Pair gives the two as complex numbers.
#include "register/op_def_registry.h"

namespace ops {

class OfTwoFloats : public OpDef {
 public:
  explicit OfTwoFloats(const char* name) : OpDef(name) {
    Input("total").DataType({ge::DT_FLOAT});
    Input("step").DataType({ge::DT_FLOAT});
    AICore()
        .SetTiling([](gert::TilingContext* context) { return context->SetBlockDim(1); })
        .AddConfig("ascend910b");
  }
};

using Accumulate = OfTwoFloats;
OP_ADD(Accumulate);

class Pair : public OfTwoFloats {
 public:
  explicit Pair(const char* name) : OfTwoFloats(name) { Output("y").DataType({ge::DT_COMPLEX64}); }
};
OP_ADD(Pair);

}  // namespace ops
