#include "lab/accuracy/verify.h"

#include "core/elements.h"

namespace ogive::lab {

ErrorSummary VerifyFiles(const OperatorInfo& info, Operands& operands, const std::string& output,
                         const Standard& standard, const Progress& progress) {
  TensorFile results = operands.OpenOutput(output);
  const DType dtype = operands.dtype();
  ErrorSummary summary;
  operands.ForEachPiece(kPieceElements, false, [&](Piece& piece) {
    const std::span<std::byte> got = results.Read(piece.first, piece.count(), false);
    for (int64_t i = 0; i < piece.count(); ++i) {
      double inputs[kMaxInputs];
      for (std::size_t k = 0; k < info.input_count; ++k) {
        inputs[k] = LoadElement(dtype, piece.inputs[k].data(),
                                info.inputs[k].is_row ? i % piece.columns : i);
      }
      summary.Add(standard, piece.first + i, {inputs, info.input_count},
                  LoadElement(dtype, got.data(), i));
    }
    progress(piece.first + piece.count(), operands.count());
  });
  return summary;
}

}  // namespace ogive::lab
