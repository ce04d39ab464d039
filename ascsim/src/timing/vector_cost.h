// What one piece of work costs on the vector pipe, whatever runs beside it.
#pragma once

#include <optional>
#include <span>

#include "model/instruction.h"
#include "timing/launch_profile.h"

namespace ascsim {

struct OperandConflict {
  Access first;
  Access second;
  double lost_cycles = 0;
};

struct VectorCost {
  double cycles = 0;
  VectorUsage usage;
  std::optional<OperandConflict> conflict;
};

// 2201: one instruction, with the bank conflicts that its addresses cause.
VectorCost CostOfTensorInstruction(const VectorWork& work, std::span<const Access> accesses);

// 3510: one vector function, scheduled out of order. An `unroll` of zero means wholly unrolled.
VectorCost CostOfVectorFunction(std::span<const RegisterOp> trace, uint32_t unroll);

// Arithmetic operations per element, as the vendor's profiler counts them.
constexpr int OperationsPerElement(VectorClass operation) {
  switch (operation) {
    case VectorClass::kAxpy:
    case VectorClass::kFusedMulAdd:
    case VectorClass::kMulAddDst:
      return 2;
    case VectorClass::kAdd:
    case VectorClass::kMul:
    case VectorClass::kDiv:
    case VectorClass::kExp:
    case VectorClass::kLn:
    case VectorClass::kSqrt:
    case VectorClass::kReciprocal:
    case VectorClass::kReduce:
      return 1;
    case VectorClass::kCast:
    case VectorClass::kCompare:
    case VectorClass::kSelect:
    case VectorClass::kDuplicate:
    case VectorClass::kMove:
    case VectorClass::kShuffle:
    case VectorClass::kGather:
    case VectorClass::kLoad:
    case VectorClass::kStore:
    case VectorClass::kMask:
    case VectorClass::kMemoryBarrier:
      break;
  }
  return 0;
}

}  // namespace ascsim
