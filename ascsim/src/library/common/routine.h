// The frame of a library call whose sequence of instructions is our own.
//
// Such a sequence does not fit the vendor's scratch, so its temporaries, the Values, lie outside
// the Unified Buffer. What a kernel can observe is as the manual has it: the operands are checked,
// and the vendor's scratch is required and overwritten. Each step computes as its basic call does,
// and is issued as that call's instruction, marked as approximate.
//
//   Perform(site, InPlace::kAllowed, [&](Routine& routine) {
//     const Values x = routine.ReadFloats("src", src, {rows, columns});
//     routine.Write("dst", dst, x / ReduceRows(Operation::kAdd, x));
//   });
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <vector>

#include "library/common/frame.h"
#include "model/computation.h"

namespace ascsim::library {

class Routine;

// A dense matrix that one step has made, and that nothing changes afterwards.
struct Values {
  size_t size() const { return size_t{rows} * columns; }
  // False if the launch computes no values.
  bool has_data() const { return data != nullptr; }
  template <class T = std::byte>
  T* begin() const {
    return reinterpret_cast<T*>(data.get());
  }

  Routine* routine = nullptr;
  Type type = Type::kFloat;
  uint8_t lane_bytes = 4;  // In the vector unit. A condition is as wide as what was compared.
  uint32_t rows = 1;
  uint32_t columns = 1;
  uint32_t id = 0;  // Zero for a scalar, which the instructions carry.
  std::shared_ptr<std::byte[]> data;
  uint32_t version = 0;  // Names the data for a ValueObserver. Zero: one of the call's constants.
};

// Its elements in order. A single one stands for every lane.
LaneArray LanesOf(const Values& values);
// Rows of `columns` lanes, from element `first` on. The strides count elements.
LaneArray Strided(LaneArray array, uint32_t columns, size_t first, size_t column_stride,
                  size_t row_stride);

// One instruction.
struct Step {
  VectorWork work;
  uint32_t result = 0;
  std::array<uint32_t, 3> sources{};
};

class Routine {
 public:
  explicit Routine(const Site& site);

  // The operand may be a scalar.
  Values Read(const char* name, const Operand& operand, Layout layout,
              uint32_t alignment = kBlockBytes);
  Values ReadFloats(const char* name, const Operand& operand, Layout layout,
                    uint32_t alignment = kBlockBytes);
  // Casts `values` to the operand's type, and spreads them over the layout.
  void Write(const char* name, const Operand& operand, const Values& values, Layout layout,
             uint32_t alignment = kBlockBytes);
  void Write(const char* name, const Operand& operand, const Values& values);

  // On dav-2201 alone, for a call on `count` elements of `type`.
  void NeedTiles(ScratchTiles tiles, Type type, uint32_t count);
  void NeedScratch(ScratchBytes bytes) { scratch_bytes_ = bytes; }
  // The vendor's call uses this source as scratch.
  void Spoil(const Operand& source, uint64_t count);

  Values Scalar(Type type, uint64_t bits);
  // Room for a result, which no instruction makes.
  Values Allocate(Type type, uint32_t rows, uint32_t columns);
  // Notes the instruction that makes `result`. It works on `lanes`, or on all of the result.
  void Record(VectorClass operation, Values& result, std::initializer_list<const Values*> sources,
              std::optional<uint64_t> lanes = {});
  // Shows the core's ValueObserver a step that has been computed, in all of the lanes of `result`.
  void Follow(Computation computation, const Values& result);
  void FollowMove(const LaneArray& to, const LaneArray& from, size_t lanes);
  ArithmeticMode arithmetic() const { return core_.arithmetic(); }

  // Checks for overlap, issues the steps, and stores the results.
  void Finish(InPlace in_place);

 private:
  struct Result {
    Values values;
    uint32_t address;
    uint32_t pitch;
  };
  struct Tiling {
    uint32_t tiles = 0;
    uint32_t element_bytes = 0;
    uint32_t count = 0;
  };

  void Show(Computation& computation);
  LaneArray UnifiedLanes(uint32_t address, Type type, Layout layout) const;
  void IssueOnTensors(uint32_t passes, const std::vector<Access>& temporaries);
  void IssueInRegisters(const std::vector<Access>& temporaries);

  Core& core_;
  Frame frame_;
  Tiling tiling_;
  ScratchBytes scratch_bytes_;
  std::vector<Access> spoiled_;
  std::vector<Step> steps_;
  std::vector<Result> results_;
  uint32_t last_id_ = 0;
};

template <class Body>
void Perform(const Site& site, InPlace in_place, Body body) {
  if (!RunsHere(site)) return;
  Routine routine(site);
  body(routine);
  routine.Finish(in_place);
}

}  // namespace ascsim::library
