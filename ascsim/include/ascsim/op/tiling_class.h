// Tiling data that is declared with macros. The kernel gets a plain struct of the same fields.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

namespace optiling {

class TilingDef {
 public:
  struct Field {
    std::string type;  // As the kernel spells it.
    std::string name;
    size_t element_bytes;  // Zero for a nested struct.
    size_t count;          // Zero unless it is an array.
    ptrdiff_t place;       // From the start of this object, so that a copy stays right.
  };

  void SaveToBuffer(void* buffer, size_t capacity) const;
  size_t GetDataSize() const;
  // The vendor's setters then write to the buffer. Here it is filled when the object ends.
  void SetDataPtr(void* buffer) { binding_.buffer = buffer; }

  const std::string& class_name() const { return class_name_; }
  const std::vector<Field>& fields() const { return fields_; }
  const void* AddressOf(const Field& field) const {
    return reinterpret_cast<const char*>(this) + field.place;
  }

 protected:
  explicit TilingDef(const char* class_name) : class_name_(class_name) {}

  void SaveIfBound() const {
    if (binding_.buffer != nullptr) SaveToBuffer(binding_.buffer, SIZE_MAX);
  }

  template <class T>
  bool DeclareField(const char* name, const T* address, size_t count) {
    const ptrdiff_t place =
        reinterpret_cast<const char*>(address) - reinterpret_cast<const char*>(this);
    if constexpr (std::is_base_of_v<TilingDef, T>) {
      fields_.push_back({address->class_name(), name, 0, 0, place});
    } else {
      fields_.push_back({Spelling<T>(), name, sizeof(T), count, place});
    }
    return true;
  }

 private:
  template <class T>
  static std::string Spelling() {
    static_assert(std::is_arithmetic_v<T> || std::is_enum_v<T>, "a tiling field is a number");
    if (std::is_same_v<T, bool>) return "bool";
    if (std::is_floating_point_v<T>) return sizeof(T) == sizeof(float) ? "float" : "double";
    return (std::is_unsigned_v<T> ? "uint" : "int") + std::to_string(8 * sizeof(T)) + "_t";
  }

  // A copy of the data is not bound, so a stale one never overwrites the buffer.
  struct Binding {
    Binding() = default;
    Binding(const Binding& /*other*/) {}
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it changes nothing.
    Binding& operator=(const Binding& /*other*/) { return *this; }

    void* buffer = nullptr;
  };

  Binding binding_;
  std::string class_name_;
  std::vector<Field> fields_;
};

}  // namespace optiling

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are names and types.
#define ASCSIM_BEGIN_TILING_CLASS(name, in_kernel) \
  class name : public optiling::TilingDef {        \
   public:                                         \
    name() : TilingDef(in_kernel) {}               \
    name(const name&) = default;                   \
    name& operator=(const name&) = default;        \
    ~name() { SaveIfBound(); }

#define BEGIN_TILING_DATA_DEF(name) ASCSIM_BEGIN_TILING_CLASS(name, #name)
// A library call's, whose plain struct is in kernel_tiling.h.
#define ASCSIM_BEGIN_LIBRARY_TILING(name) ASCSIM_BEGIN_TILING_CLASS(name, "AscendC::tiling::" #name)

#define TILING_DATA_FIELD_DEF(type, name)                        \
  void set_##name(type ascsim_value) { name##_ = ascsim_value; } \
  type get_##name() const { return name##_; }                    \
  type name##_ = {};                                             \
  bool ascsim_##name = DeclareField(#name, &name##_, 0);

#define TILING_DATA_FIELD_DEF_ARR(type, count, name)      \
  void set_##name(const type* ascsim_values) {            \
    std::memmove(name##_, ascsim_values, sizeof name##_); \
  }                                                       \
  type* get_##name() { return name##_; }                  \
  type name##_[count] = {};                               \
  bool ascsim_##name = DeclareField(#name, &name##_[0], count);

#define TILING_DATA_FIELD_DEF_STRUCT(type, name) \
  type name;                                     \
  bool ascsim_##name = DeclareField(#name, &name, 0);

#define END_TILING_DATA_DEF \
  }                         \
  ;
// NOLINTEND(bugprone-macro-parentheses)
