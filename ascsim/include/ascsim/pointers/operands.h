// Arrays that a kernel declares on the chip, and pointers as the operands of instructions.
#pragma once

#include <cstdint>

#include "ascsim/membase/copy.h"
#include "ascsim/membase/gather.h"
#include "ascsim/membase/system.h"

namespace ascsim {

// The front end makes `__ubuf__ T name[count]`, and its kin in the cube's buffers, a reference to
// this. Like the vendor's compiler, it gives each declaration one place for the whole kernel.
// `on_line` counts the line's earlier arrays of that memory and size.
void* PlaceArray(const char* qualifier, uint32_t bytes, uint32_t on_line,
                 SourceLine where = Here());

// A pointer does not say which memory it is of, so the call does. Its bounds are its buffer's.
LocalView ViewOfPointer(Call call, const void* pointer,
                        AscendC::TPosition position = AscendC::TPosition::VECCALC);
// Of a pointer into the Unified Buffer that was cut to 32 bits.
LocalView ViewOfShortPointer(Call call, uint32_t pointer);

inline GlobalView ViewOfGlobal(const void* pointer, bool bypasses_l2 = false) {
  return {pointer, reinterpret_cast<uintptr_t>(pointer), bypasses_l2, bypasses_l2};
}

template <class T>
Operand OperandAt(Call call, const T* pointer, uint16_t block_stride = 1,
                  uint16_t repeat_stride = 8) {
  return {
      Operand::kTensor, TypeOf<T>(), block_stride, repeat_stride, ViewOfPointer(call, pointer), 0};
}

// So many repeats, under the mask register.
inline Extent UnderMask(int32_t repeats) { return Repeated(0, repeats, false); }

// Lengths and gaps in blocks of 32 bytes.
inline CopyShape Bursts(uint16_t count, uint16_t length, uint16_t source_gap,
                        uint16_t destination_gap) {
  return ShapeOf<uint8_t>(AscendC::DataCopyParams(count, length, source_gap, destination_gap));
}

// GatherChosen, with the number of lanes from the mask register. Pattern 0 chooses by `bits`.
void GatherUnderMask(Call call, const Operand& dst, const LocalView& src, const void* bits,
                     uint8_t pattern, const AscendC::GatherMaskParams& params);

// The 950's register that lays out a copy into fractals, as four fields of 16 bits.
void SetFractalStrides(Call call, uint64_t packed);
uint64_t FractalStrides();

}  // namespace ascsim
