#include "lab/accuracy/verify.h"

#include "core/elements.h"

namespace ogive::lab {
namespace {

void AddLinearPiece(const Standard& standard, const Piece& piece, int64_t k, const std::byte* got,
                    ErrorSummary& summary) {
  const DType dtype = standard.dtype();
  const auto widen = [&](std::size_t input, int64_t first, std::vector<double>& values) {
    for (double& value : values) value = LoadElement(dtype, piece.inputs[input].data(), first++);
  };
  std::vector<double> x(piece.rows * k);
  std::vector<double> weight(k);
  widen(0, 0, x);
  for (int64_t column = 0; column < piece.columns; ++column) {
    widen(1, column * k, weight);
    const bool has_bias = piece.inputs.size() > 2;
    const double bias = has_bias ? LoadElement(dtype, piece.inputs[2].data(), column) : 0;
    ErrorSummary of_column;  // Merging keeps the first index, whatever the order.
    for (int64_t row = 0, at = column; row < piece.rows; ++row, at += piece.columns) {
      of_column.Add(standard, piece.first + at,
                    LinearSum(dtype, std::span(x).subspan(row * k, k), weight, bias),
                    LoadElement(dtype, got, at));
    }
    summary.Merge(of_column);
  }
}

void AddPiece(const OperatorInfo& info, const Standard& standard, const Piece& piece,
              const std::byte* got, ErrorSummary& summary) {
  const DType dtype = standard.dtype();
  for (int64_t i = 0; i < piece.count(); ++i) {
    double inputs[kMaxInputs];
    for (std::size_t k = 0; k < info.input_count; ++k) {
      inputs[k] =
          LoadElement(dtype, piece.inputs[k].data(), info.inputs[k].is_row ? i % piece.columns : i);
    }
    summary.Add(standard, piece.first + i, {inputs, info.input_count}, LoadElement(dtype, got, i));
  }
}

}  // namespace

ErrorSummary VerifyFiles(const OperatorInfo& info, Operands& operands, const std::string& output,
                         const Standard& standard, const Progress& progress) {
  TensorFile results = operands.OpenOutput(output);
  ErrorSummary summary;
  operands.ForEachPiece(kPieceElements, false, [&](Piece& piece) {
    const std::byte* got = results.Read(piece.first, piece.count(), false).data();
    if (info.form == Form::kLinear) {
      AddLinearPiece(standard, piece, operands.files()[1].shape()[1], got, summary);
    } else {
      AddPiece(info, standard, piece, got, summary);
    }
    progress(piece.first + piece.count(), operands.count());
  });
  return summary;
}

}  // namespace ogive::lab
