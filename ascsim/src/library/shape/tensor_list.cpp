#include "ascsim/library/tensor_list.h"

#include <cstring>

#include "library/common/frame.h"

namespace ascsim::library {

uint64_t TensorList::Word(Call call, uint64_t index) const {
  uint64_t word = 0;
  const GlobalView view{table_, reinterpret_cast<uintptr_t>(table_) + index * sizeof word};
  std::memcpy(&word, GlobalElement(call, view, sizeof word, ScalarUse::kRead), sizeof word);
  return word;
}

void TensorList::Open(Call call, const void* table) {
  table_ = table;
  first_address_ = Word(call, 0) / sizeof(uint64_t);
  const uint64_t first = Word(call, 1);
  rank_ = static_cast<uint32_t>(first);
  size_ = first >> 32;
  // Older hosts give the first tensor its index too.
  if (size_ == 0) size_ = (Word(call, first_address_ - WordsForEach()) >> 32) + 1;
}

void* TensorList::AddressOf(Call call, uint32_t index) const {
  RequireRange({call, nullptr}, "an index", index, 0, int64_t{size_} - 1);
  return reinterpret_cast<void*>(Word(call, first_address_ + index));
}

void TensorList::CopyShape(Call call, uint32_t index, uint64_t* shape) const {
  if (shape == nullptr && rank_ > 0) {
    Refuse({call, nullptr}, FindingId::kOutOfBounds, "has nowhere to put the tensor's shape",
           "call SetShapeAddr on the TensorDesc first");
  }
  for (uint32_t axis = 0; axis < rank_; ++axis)
    shape[axis] = Word(call, 2 + uint64_t{index} * WordsForEach() + axis);
}

uint64_t LengthOfAxis(Call call, const uint64_t* shape, uint32_t rank, uint32_t axis) {
  RequireRange({call, nullptr}, "an axis", axis, 0, int64_t{rank} - 1);
  return shape[axis];
}

}  // namespace ascsim::library
