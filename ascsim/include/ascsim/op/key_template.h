// The template arguments of a kernel, and how a tiling key encodes them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ascsim::op {

// One argument with its values: all that it may have, or those of one selection.
struct KeyField {
  enum class Kind : uint8_t {
    kType,      // The kernel takes a type.
    kCode,      // A format, kernel type or type code, or a bool: the key holds the value.
    kUnsigned,  // The key holds the value's position in the declared list.
    kNoArgument,
  };

  // Among a type's values, this plus N binds it to the type of input or output N.
  static constexpr uint64_t kInputMark = 100'000'000;
  static constexpr uint64_t kOutputMark = 900'000'000;

  enum Listing : uint8_t { kRanges, kList, kRangesAndList };

  Kind kind;
  std::string name;
  uint32_t bits;
  std::vector<uint64_t> values;  // As written: for kUnsigned, a Listing comes first.
};

using KeyFields = std::vector<KeyField>;

// All ones if a value is not among those declared.
uint64_t EncodeKey(const KeyFields& declared, const std::vector<uint64_t>& arguments);

// A number or an enumerator of any type.
struct KeyArgument {
  template <class Value>
  KeyArgument(Value argument) : value(static_cast<uint64_t>(argument)) {}
  uint64_t value;
};

// A list in braces, since some callers end theirs with a comma.
inline std::vector<uint64_t> KeyArguments(std::initializer_list<KeyArgument> arguments) {
  std::vector<uint64_t> values;
  for (const KeyArgument& argument : arguments) values.push_back(argument.value);
  return values;
}

}  // namespace ascsim::op
