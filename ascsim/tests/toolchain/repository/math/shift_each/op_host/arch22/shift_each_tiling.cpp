#include "op_host/tiling_templates_registry.h"
#include "op_host/tiling_util.h"
#include "util/const_util.h"

int64_t Doubled(int64_t value);

namespace optiling {

BEGIN_TILING_DATA_DEF(ShiftEachData)
TILING_DATA_FIELD_DEF(float, shift);
TILING_DATA_FIELD_DEF_ARR(uint32_t, 2, lengths);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(ShiftEach, ShiftEachData)

template <size_t kTensors>
class ForCount : public Ops::Math::OpTiling::TilingBaseClass {
 public:
  using TilingBaseClass::TilingBaseClass;

 private:
  ge::graphStatus GetShapeAttrsInfo() override {
    const ge::Format format = context_->GetDynamicInputDesc(0, 0)->GetStorageFormat();
    OP_CHECK_IF(format != ge::FORMAT_NCHW || std::string(ge::GetFormatName(format)) != "NCHW",
                OP_LOGE(context_, "the format is not the declared one"), return ge::GRAPH_FAILED);
    return ge::GRAPH_SUCCESS;
  }
  ge::graphStatus GetPlatformInfo() override { return context_->SetLocalMemorySize(1024); }
  bool IsCapable() override {
    return context_->GetIrInputInstanceInfo(0)->GetInstanceNum() == kTensors;
  }
  ge::graphStatus DoOpTiling() override {
    int64_t shift = 0;
    if (!Ops::Base::GetConstInt(context_, kTensors, shift)) return ge::GRAPH_FAILED;
    const gert::ContinuousVector* steps = context_->GetAttrs()->GetListListInt(0)->Get(1);
    const int64_t last = static_cast<const int64_t*>(steps->GetData())[steps->GetSize() - 1];
    data_.set_shift(Doubled(shift) + kFromRepository + last);
    for (size_t i = 0; i < kTensors; ++i) {
      data_.get_lengths()[i] = context_->GetDynamicInputShape(0, i)->GetShape().GetShapeSize();
    }
    return context_->SetBlockDim(kTensors);
  }
  ge::graphStatus DoLibApiTiling() override { return ge::GRAPH_SUCCESS; }
  ge::graphStatus GetWorkspaceSize() override { return ge::GRAPH_SUCCESS; }
  ge::graphStatus PostTiling() override {
    gert::TilingData* raw = context_->GetRawTilingData();
    data_.SaveToBuffer(raw->GetData(), raw->GetCapacity());
    raw->SetDataSize(data_.GetDataSize());
    return ge::GRAPH_SUCCESS;
  }
  uint64_t GetTilingKey() const override { return kTensors; }

  ShiftEachData data_;
};

REGISTER_OPS_TILING_TEMPLATE(ShiftEach, ForCount<1>, 0);
REGISTER_OPS_TILING_TEMPLATE(ShiftEach, ForCount<2>, 1);

IMPL_OP_OPTILING(ShiftEach).Tiling([](gert::TilingContext* context) {
  return Ops::Math::OpTiling::TilingRegistry::GetInstance().DoTilingImpl(context);
});

}  // namespace optiling
