#include "ascsim/aclnn/executor.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "aclnn/aclnn_base.h"
#include "ascsim/aclnn/opdev.h"
#include "checker/host/host_site.h"
#include "host/aclnn/elements.h"
#include "host/aclnn/live_objects.h"
#include "host/aclnn/plan.h"
#include "runtime/session_state.h"

namespace ascsim::aclnn {
namespace {

constexpr int kNotModelledStatus = 3;

template <class T>
std::shared_ptr<aclTensor> AsTensor(const Array<T>* array) {
  if (array == nullptr) return nullptr;
  return std::make_shared<aclTensor>(
      TensorOfValues(array->GetData(), TypeOfValue<T>(), array->Size(), TypeOfValue<T>()));
}

template <class T>
std::optional<std::string> AsText(const Array<T>* array) {
  if (array == nullptr) return std::nullopt;
  return fmt::to_string(fmt::join(*array, ","));
}

aclnnStatus RequireLive(const char* function, const aclOpExecutor* executor) {
  if (LiveObjects<aclOpExecutor>::Contains(executor)) return ACLNN_SUCCESS;
  return Refuse(ACLNN_ERR_PARAM_NULLPTR,
                fmt::format("{}: the executor is null, or has been used up", function),
                "make the first call again each time, or use aclSetAclOpExecutorRepeatable");
}

}  // namespace

Operand::Operand(const aclTensor* tensor) {
  if (tensor != nullptr) tensors = {tensor};
}

Operand::Operand(const aclTensorList* list) {
  if (list != nullptr) tensors.assign(list->begin(), list->end());
}

Operand::Operand(const aclScalar* scalar) {
  if (scalar == nullptr) return;
  const ge::DataType type = scalar->GetDataType();
  from_values = std::make_shared<aclTensor>(TensorOfValues(scalar->GetData(), type, 1, type));
}

Operand::Operand(const aclScalarList* list) {
  if (list == nullptr || list->Size() == 0) return;
  const ge::DataType type = (*list)[0]->GetDataType();
  const uint64_t bytes = (*list)[0]->Size();
  std::vector<std::byte> values(list->Size() * bytes);
  for (uint64_t index = 0; index < list->Size(); ++index) {
    const aclScalar& scalar = *(*list)[index];
    if (!CanConvert(scalar.GetDataType(), type)) EndAsNotModelled("a list of such mixed scalars");
    Convert(scalar.GetData(), scalar.GetDataType(), &values[index * bytes], type);
  }
  from_values =
      std::make_shared<aclTensor>(TensorOfValues(values.data(), type, list->Size(), type));
}

Operand::Operand(const aclIntArray* array) : from_values(AsTensor(array)) {}
Operand::Operand(const aclFloatArray* array) : from_values(AsTensor(array)) {}
Operand::Operand(const aclBoolArray* array) : from_values(AsTensor(array)) {}

Attribute::Attribute(const char* value) {
  if (value != nullptr) text = value;
}

Attribute::Attribute(double value) : text(fmt::to_string(static_cast<float>(value))) {}

Attribute::Attribute(const aclScalar* value) {
  if (value == nullptr) return;
  const bool is_whole = ::op::IsIntegralType(value->GetDataType(), /*includes_bool=*/true);
  *this = is_whole ? Attribute(value->ToInt64()) : Attribute(value->ToDouble());
}

Attribute::Attribute(const aclIntArray* values) : text(AsText(values)) {}
Attribute::Attribute(const aclFloatArray* values) : text(AsText(values)) {}
Attribute::Attribute(const aclBoolArray* values) : text(AsText(values)) {}

void EndAsNotModelled(const char* what) {
  {
    const ProcessLock lock;
    CurrentSession().Report(MakeFinding(FindingId::kNotModelled, Severity::kError,
                                        CurrentHostSite(), fmt::format("{} is not modelled", what),
                                        "try this call on a card"));
  }
  std::exit(kNotModelledStatus);
}

void LogError(aclnnStatus code, const char* format, ...) {
  char text[1024];
  va_list values;
  va_start(values, format);
  std::vsnprintf(text, sizeof text, format, values);
  va_end(values);
  Refuse(code, text);
}

}  // namespace ascsim::aclnn

using namespace ascsim::aclnn;

aclOpExecutor::aclOpExecutor(const char* function) : plan_(std::make_unique<Plan>(function)) {
  LiveObjects<aclOpExecutor>::Add(this);
}

aclOpExecutor::~aclOpExecutor() { LiveObjects<aclOpExecutor>::Remove(this); }

aclTensor* aclOpExecutor::AllocTensor(const op::Shape& shape, op::DataType type,
                                      op::Format format) {
  return Keep(aclTensor(shape, type, format, {.kind = Storage::Kind::kTemporary}));
}

aclTensor* aclOpExecutor::AllocTensor(const op::Shape& storage_shape, const op::Shape& shape,
                                      op::DataType type, op::Format storage_format,
                                      op::Format format) {
  aclTensor* const tensor = AllocTensor(shape, type, format);
  tensor->SetStorageShape(storage_shape);
  tensor->SetStorageFormat(storage_format);
  return tensor;
}

aclTensor* aclOpExecutor::CreateView(const aclTensor* tensor, const op::Shape& shape,
                                     int64_t offset) {
  op::Strides strides;
  op::ToContiguousStrides(shape, strides);
  return CreateView(tensor, shape, shape, strides, offset);
}

aclTensor* aclOpExecutor::CreateView(const aclTensor* tensor, const op::Shape& shape,
                                     const op::Shape& storage_shape, const op::Strides& strides,
                                     int64_t offset) {
  if (tensor == nullptr || strides.size() != shape.GetDimNum()) return nullptr;
  aclTensor* const view = Keep(*tensor);
  view->SetViewShape(shape);
  view->SetOriginalShape(shape);
  view->SetStorageShape(storage_shape);
  view->SetViewStrides(strides);
  view->SetViewOffset(offset);
  return view;
}

const aclTensor* aclOpExecutor::FromValues(const void* values, op::DataType from, uint64_t size,
                                           op::DataType to) {
  if (!CanConvert(from, to)) EndAsNotModelled("a tensor made from values of these types");
  return Keep(TensorOfValues(values, from, size, to));
}

uint64_t aclOpExecutor::GetWorkspaceSize() const { return plan_->WorkspaceBytes(); }

aclnnStatus CommonOpExecutorRun(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                aclrtStream stream) {
  if (const aclnnStatus error = RequireLive("an aclnn call", executor)) return error;
  const aclnnStatus status = executor->plan().Run(workspace, workspaceSize, stream);
  if (!executor->plan().is_repeatable) delete executor;
  return status;
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  if (const aclnnStatus error = RequireLive(__func__, executor)) return error;
  executor->plan().is_repeatable = true;
  return ACLNN_SUCCESS;
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  if (const aclnnStatus error = RequireLive(__func__, executor)) return error;
  delete executor;
  return ACLNN_SUCCESS;
}

// The executor's views share the tensor's storage, so the indices tell it nothing more.
aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t /*index*/, aclTensor* tensor,
                             void* addr) {
  if (const aclnnStatus error = RequireLive(__func__, executor)) return error;
  return aclSetRawTensorAddr(tensor, addr);
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                  void* addr) {
  return aclSetTensorAddr(executor, index, tensor, addr);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                   void* addr) {
  return aclSetTensorAddr(executor, index, tensor, addr);
}

aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex,
                                    aclTensorList* tensors, void* addr) {
  if (tensors == nullptr || relativeIndex >= tensors->Size()) {
    return Refuse(ACLNN_ERR_PARAM_INVALID, "aclSetDynamicTensorAddr: the list has no such tensor");
  }
  return aclSetTensorAddr(executor, irIndex, (*tensors)[relativeIndex], addr);
}

aclnnStatus aclSetDynamicInputTensorAddr(aclOpExecutor* executor, size_t irIndex,
                                         size_t relativeIndex, aclTensorList* tensors, void* addr) {
  return aclSetDynamicTensorAddr(executor, irIndex, relativeIndex, tensors, addr);
}

aclnnStatus aclSetDynamicOutputTensorAddr(aclOpExecutor* executor, size_t irIndex,
                                          size_t relativeIndex, aclTensorList* tensors,
                                          void* addr) {
  return aclSetDynamicTensorAddr(executor, irIndex, relativeIndex, tensors, addr);
}

aclnnStatus aclnnInit(const char* /*configPath*/) { return ACLNN_SUCCESS; }

aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }
