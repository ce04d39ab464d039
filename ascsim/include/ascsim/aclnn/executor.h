// The first of an operator's two aclnn calls fills an executor with steps, and the second runs
// them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "aclnn/opdev/op_errno.h"
#include "ascsim/aclnn/objects.h"

namespace ascsim::aclnn {

template <class T>
constexpr ge::DataType TypeOfValue() {
  if constexpr (std::is_same_v<T, bool>) return ge::DT_BOOL;
  if constexpr (std::is_same_v<T, half>) return ge::DT_FLOAT16;
  if constexpr (std::is_same_v<T, bfloat16_t>) return ge::DT_BF16;
  if constexpr (std::is_same_v<T, float>) return ge::DT_FLOAT;
  if constexpr (std::is_same_v<T, double>) return ge::DT_DOUBLE;
  if constexpr (std::is_integral_v<T>) {
    constexpr ge::DataType kSigned[] = {ge::DT_INT8, ge::DT_INT16, ge::DT_INT32, ge::DT_INT64};
    constexpr ge::DataType kUnsigned[] = {ge::DT_UINT8, ge::DT_UINT16, ge::DT_UINT32,
                                          ge::DT_UINT64};
    return (std::is_signed_v<T> ? kSigned : kUnsigned)[__builtin_ctz(sizeof(T))];
  }
  return ge::DT_UNDEFINED;
}

// An input or an output. Null leaves an optional one out.
struct Operand {
  Operand(std::nullptr_t /*absent*/) {}
  Operand(const aclTensor* tensor);
  Operand(const aclTensorList* list);
  Operand(const aclScalar* scalar);
  Operand(const aclScalarList* list);
  Operand(const aclIntArray* array);
  Operand(const aclFloatArray* array);
  Operand(const aclBoolArray* array);

  std::vector<const aclTensor*> tensors;
  std::shared_ptr<aclTensor> from_values;  // It takes whichever type the operator declares.
};

// An attribute's value, as `ascsim op --attr` spells it. Null leaves the default.
struct Attribute {
  Attribute(std::nullptr_t /*absent*/) {}
  Attribute(const char* value);
  Attribute(const std::string& value) : text(value) {}
  Attribute(double value);
  Attribute(const aclScalar* value);
  Attribute(const aclIntArray* values);
  Attribute(const aclFloatArray* values);
  Attribute(const aclBoolArray* values);
  template <class T, std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>, int> = 0>
  Attribute(T value) : text(std::to_string(static_cast<int64_t>(value))) {}

  std::optional<std::string> text;
};

struct Inputs {
  std::vector<Operand> list;
};
struct Outputs {
  std::vector<Operand> list;
};
struct Attributes {
  std::vector<Attribute> list;
};
struct NoEffect {};  // Options and modes, which change nothing in the model.

// Braces would not let a single list or null stand for one item.
template <class Group, class... Values>
Group GroupOf(const Values&... values) {
  Group group;
  (group.list.emplace_back(values), ...);
  return group;
}

struct Arguments {
  template <class... Groups>
  explicit Arguments(const Groups&... groups) {
    (Take(groups), ...);
  }

  void Take(const Inputs& group) { inputs = group.list; }
  void Take(const Outputs& group) { outputs = group.list; }
  void Take(const Attributes& group) { attributes = group.list; }
  void Take(NoEffect /*group*/) {}

  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
  std::vector<Attribute> attributes;
};

class Plan;

// Reports the call, and ends the program with status 3.
[[noreturn]] void EndAsNotModelled(const char* what);

}  // namespace ascsim::aclnn

// It owns all that it allocates.
struct aclOpExecutor {
  explicit aclOpExecutor(const char* function);
  ~aclOpExecutor();
  aclOpExecutor(const aclOpExecutor&) = delete;
  aclOpExecutor& operator=(const aclOpExecutor&) = delete;

  aclTensor* AllocTensor(const op::Shape& shape, op::DataType type,
                         op::Format format = ge::FORMAT_ND);
  aclTensor* AllocTensor(const op::Shape& storage_shape, const op::Shape& shape, op::DataType type,
                         op::Format storage_format, op::Format format);
  aclTensor* AllocTensor(op::DataType type, op::Format storage_format, op::Format format) {
    return AllocTensor({}, {}, type, storage_format, format);
  }
  aclTensor* CreateView(const aclTensor* tensor, const op::Shape& shape, int64_t offset);
  aclTensor* CreateView(const aclTensor* tensor, const op::Shape& shape,
                        const op::Shape& storage_shape, const op::Strides& strides, int64_t offset);

  aclIntArray* AllocIntArray(const int64_t* values, uint64_t size) {
    return Keep(aclIntArray(values, size));
  }
  aclFloatArray* AllocFloatArray(const float* values, uint64_t size) {
    return Keep(aclFloatArray(values, size));
  }
  aclBoolArray* AllocBoolArray(const bool* values, uint64_t size) {
    return Keep(aclBoolArray(values, size));
  }
  aclTensorList* AllocTensorList(const aclTensor* const* tensors, uint64_t size) {
    return Keep(aclTensorList(const_cast<aclTensor* const*>(tensors), size));
  }
  aclScalarList* AllocScalarList(const aclScalar* const* scalars, uint64_t size) {
    return Keep(aclScalarList(const_cast<aclScalar* const*>(scalars), size));
  }
  aclScalar* AllocScalar(const void* data, op::DataType type) {
    return Keep(aclScalar(data, type));
  }
  template <class T>
  aclScalar* AllocScalar(T value) {
    return AllocScalar(&value, ascsim::aclnn::TypeOfValue<T>());
  }

  template <class T>
  const aclTensor* ConvertToTensor(const T* values, uint64_t size, op::DataType type) {
    return FromValues(values, ascsim::aclnn::TypeOfValue<T>(), size, type);
  }
  template <class T>
  const aclTensor* ConvertToTensor(const ascsim::aclnn::Array<T>* array, op::DataType type) {
    return array == nullptr ? nullptr : ConvertToTensor(array->GetData(), array->Size(), type);
  }
  const aclTensor* ConvertToTensor(const aclScalar* scalar, op::DataType type) {
    return scalar == nullptr ? nullptr
                             : FromValues(scalar->GetData(), scalar->GetDataType(), 1, type);
  }

  uint64_t GetWorkspaceSize() const;
  void AbandonCache(bool /*disables_repeats*/ = false) {}  // There is none.

  // Adds a launch of a packaged operator, and runs its tiling function.
  aclnnStatus AddLaunch(const char* op_name, const ascsim::aclnn::Arguments& arguments);
  // Gives the outputs the shapes that the operator infers.
  aclnnStatus InferShapes(const char* op_name, const ascsim::aclnn::Arguments& arguments);

  ascsim::aclnn::Plan& plan() { return *plan_; }

  template <class T>
  T* Keep(T object) {
    auto kept = std::make_shared<T>(std::move(object));
    objects_.push_back(kept);
    return kept.get();
  }

 private:
  const aclTensor* FromValues(const void* values, op::DataType from, uint64_t size,
                              op::DataType to);

  std::unique_ptr<ascsim::aclnn::Plan> plan_;
  std::vector<std::shared_ptr<void>> objects_;
};

class UniqueExecutor {
 public:
  explicit UniqueExecutor(const char* function)
      : executor_(std::make_unique<aclOpExecutor>(function)) {}

  aclOpExecutor* get() const { return executor_.get(); }
  aclOpExecutor* operator->() const { return get(); }
  void ReleaseTo(aclOpExecutor** executor) {
    if (executor != nullptr) *executor = executor_.release();
  }

 private:
  std::unique_ptr<aclOpExecutor> executor_;
};

// Destroys the executor, unless it is repeatable.
aclnnStatus CommonOpExecutorRun(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                aclrtStream stream);
