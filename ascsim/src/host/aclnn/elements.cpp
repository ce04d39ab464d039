#include "host/aclnn/elements.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <type_traits>
#include <vector>

namespace ascsim::aclnn {
namespace {

using Number = long double;  // It holds every 64-bit integer.

template <class T>
constexpr bool kIsNarrowFloat = std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;

template <class T>
Number Load(const void* element) {
  T value;
  std::memcpy(&value, element, sizeof value);
  if constexpr (kIsNarrowFloat<T>) {
    return static_cast<float>(value);
  } else {
    return static_cast<Number>(value);
  }
}

// Integers are cut towards zero and wrap, as in C and PyTorch.
template <class T>
void Store(Number number, void* element) {
  T value;
  if constexpr (kIsNarrowFloat<T>) {
    value = T(static_cast<float>(number));
  } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    const Number whole = std::isnan(number) ? 0 : std::clamp(number, -0x1p63L, 0x1p64L - 1);
    value = whole < 0 ? static_cast<T>(static_cast<int64_t>(whole))
                      : static_cast<T>(static_cast<uint64_t>(whole));
  } else {
    value = static_cast<T>(number);
  }
  std::memcpy(element, &value, sizeof value);
}

struct Codec {
  ge::DataType type;
  Number (*load)(const void*);
  void (*store)(Number, void*);
};

template <class T>
constexpr Codec CodecOf(ge::DataType type) {
  return {type, Load<T>, Store<T>};
}

constexpr Codec kCodecs[] = {
    CodecOf<half>(ge::DT_FLOAT16),
    CodecOf<bfloat16_t>(ge::DT_BF16),
    CodecOf<float>(ge::DT_FLOAT),
    CodecOf<double>(ge::DT_DOUBLE),
    CodecOf<int8_t>(ge::DT_INT8),
    CodecOf<uint8_t>(ge::DT_UINT8),
    CodecOf<int16_t>(ge::DT_INT16),
    CodecOf<uint16_t>(ge::DT_UINT16),
    CodecOf<int32_t>(ge::DT_INT32),
    CodecOf<uint32_t>(ge::DT_UINT32),
    CodecOf<int64_t>(ge::DT_INT64),
    CodecOf<uint64_t>(ge::DT_UINT64),
    {ge::DT_BOOL, Load<uint8_t>, Store<bool>},
};

const Codec* FindCodec(ge::DataType type) {
  const Codec* found = std::ranges::find(kCodecs, type, &Codec::type);
  return found == std::end(kCodecs) ? nullptr : found;
}

// Steps through a view's elements in row-major order.
class Cursor {
 public:
  explicit Cursor(const aclTensor& view)
      : view_(view),
        element_bytes_(ge::GetSizeByDataType(view.GetDataType())),
        first_(static_cast<std::byte*>(view.GetData())),
        indices_(view.GetViewShape().GetDimNum()) {}

  std::byte* Next() {
    std::byte* const element = first_ + offset_ * element_bytes_;
    for (size_t axis = indices_.size(); axis-- > 0;) {
      const int64_t stride = view_.GetViewStrides()[axis];
      offset_ += stride;
      if (++indices_[axis] < view_.GetViewShape()[axis]) break;
      offset_ -= stride * indices_[axis];
      indices_[axis] = 0;
    }
    return element;
  }

 private:
  const aclTensor& view_;
  int64_t element_bytes_;
  std::byte* first_;
  int64_t offset_ = 0;
  std::vector<int64_t> indices_;
};

}  // namespace

bool CanConvert(ge::DataType from, ge::DataType to) {
  const int bytes = ge::GetSizeByDataType(from);
  if (from == to) return bytes > 0 && bytes < ge::kDataTypeSizeBitOffset;
  return FindCodec(from) != nullptr && FindCodec(to) != nullptr;
}

void Convert(const void* from, ge::DataType from_type, void* to, ge::DataType to_type) {
  if (from_type == to_type) {
    std::memmove(to, from, ge::GetSizeByDataType(to_type));
  } else {
    FindCodec(to_type)->store(FindCodec(from_type)->load(from), to);
  }
}

Extent ExtentOf(const aclTensor& view) {
  int64_t lowest = 0;
  int64_t highest = 0;
  for (size_t axis = 0; axis < view.GetViewShape().GetDimNum(); ++axis) {
    const int64_t reach = (view.GetViewShape()[axis] - 1) * view.GetViewStrides()[axis];
    (reach < 0 ? lowest : highest) += reach;
  }
  const ge::DataType type = view.GetDataType();
  return {-ge::GetSizeInBytes(-lowest, type), ge::GetSizeInBytes(highest + 1, type)};
}

void CopyElements(const aclTensor& from, const aclTensor& to) {
  Cursor source(from);
  Cursor destination(to);
  for (int64_t left = to.Size(); left > 0; --left) {
    Convert(source.Next(), from.GetDataType(), destination.Next(), to.GetDataType());
  }
}

aclTensor TensorOfValues(const void* values, ge::DataType from, uint64_t count, ge::DataType to) {
  const gert::Shape shape{static_cast<int64_t>(count)};
  const aclTensor given(shape, from, ge::FORMAT_ND, {.address = const_cast<void*>(values)});
  const std::vector<std::byte> room(ge::GetSizeInBytes(shape[0], to));
  aclTensor tensor(shape, to, ge::FORMAT_ND, {.kind = Storage::Kind::kValues, .values = room});
  CopyElements(given, tensor);
  return tensor;
}

}  // namespace ascsim::aclnn
