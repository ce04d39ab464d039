#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstdint>
#include <optional>
#include <string_view>

#include "ogive/view.hpp"

namespace ogive::python {

// Loads NumPy's C interface. Call it before anything else here.
void ImportNumPy();

// The start of DLPack's table of C functions, DLPackExchangeAPI, as version 1 lays it out.
struct DlpackExchange {
  uint32_t major_version, minor_version;
  const DlpackExchange* older;
  void (*unused[3])();
  int (*describe)(void* array, nanobind::dlpack::dltensor* description);
};

// Null if this type of array has no table, or none that can describe an array.
const DlpackExchange* FindDlpackExchange(nanobind::handle type);

// A view of a Python array that stays valid while the GIL is released, as long as the caller keeps
// the array alive.
class Operand {
 public:
  enum class Access : uint8_t { kRead, kWrite };

  // Opens a NumPy array that the library can use as it is; returns false for anything else.
  bool TryOpenNumPy(nanobind::handle array, Access access);

  // Likewise for an array of the table's type, in host or CUDA memory. It takes no ownership, which
  // makes it several times as quick as a capsule.
  bool TryOpenExchanged(const DlpackExchange& exchange, nanobind::handle array);

  // Opens a NumPy array, a DLPack object or capsule, or a buffer. Throws TypeError.
  void Open(nanobind::handle array, Access access, std::string_view name);

  const View& view() const { return view_; }

  // After Open, which GPU holds the data; nothing for host memory.
  std::optional<int> gpu() const;

 private:
  static constexpr int kMaxRank = 64;

  View view_;
  // Copies, since NumPy counts strides in bytes and another thread may assign to array.shape.
  int64_t shape_[kMaxRank];
  int64_t strides_[kMaxRank];
  std::optional<nanobind::ndarray<nanobind::ro>> imported_;
};

// A new array with the type, shape and axis order of a NumPy array.
nanobind::object NewNumPyLike(nanobind::handle array);

// The same memory with bfloat16 relabelled as uint16, or the reverse. NumPy can exchange only the
// latter through DLPack. Returns None for every other type.
nanobind::object SwapBFloat16Label(nanobind::handle array);

}  // namespace ogive::python
