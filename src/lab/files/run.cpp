#include "lab/files/run.h"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>

#include "core/names.h"
#include "lab/operate.h"
#include "tensorio/overwrite.h"
#include "tensorio/writer.h"

namespace ogive::lab {
namespace {

constexpr int64_t kEverything = int64_t{1} << 62;

// A modelled time is that of one launch, so the model holds whole tensors: ours and its own copies.
// On any device, linear-gelu holds its whole weight.
void RequireRoom(const OperatorInfo& info, const Operands& operands, bool is_modelled) {
  double elements = is_modelled ? static_cast<double>(operands.count()) : 0;
  for (const TensorFile& file : operands.files()) {
    const bool is_held =
        is_modelled || (info.form == Form::kLinear && &file == &operands.files()[1]);
    if (is_held) elements += (is_modelled ? 2.0 : 1.0) * file.reader().info().count();
  }
  const double needed = elements * static_cast<double>(SizeOf(operands.dtype()));
  const double present =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (needed <= present) return;
  ThrowInvalid(fmt::format(
      "{}, which needs {:.1f} GiB of memory, and this machine has {:.1f} GiB{}",
      is_modelled ? "the model runs a tensor in one launch" : "the weight is read whole",
      needed / 0x1p30, present / 0x1p30, is_modelled ? "; the cpu device takes any size" : ""));
}

// Gives the results, which lie in the first input or in `room`.
std::byte* RunPiece(const OperatorInfo& info, const Operands& operands, const Piece& piece,
                    const Options& options, std::vector<std::byte>& room) {
  const DType dtype = operands.dtype();
  const void* inputs[kMaxInputs] = {};
  for (std::size_t i = 0; i < piece.inputs.size(); ++i) inputs[i] = piece.inputs[i].data();
  if (info.form != Form::kLinear) {
    Operate(info, dtype, piece.rows, piece.columns, inputs, piece.inputs[0].data(), options);
    return piece.inputs[0].data();
  }
  const std::vector<int64_t>& weight = operands.files()[1].shape();
  const int64_t x[] = {piece.rows, weight[1]};
  const int64_t y[] = {piece.rows, piece.columns};
  std::optional<ConstView> bias;
  if (piece.inputs.size() > 2) bias.emplace(inputs[2], dtype, piece.columns);
  room.resize(piece.count() * SizeOf(dtype));
  LinearGelu({inputs[0], dtype, x}, {inputs[1], dtype, weight}, bias, {room.data(), dtype, y},
             options);
  return room.data();
}

}  // namespace

double RunOnFiles(const OperatorInfo& info, Operands& operands, const std::string& output,
                  const Options& options, const Progress& progress) {
  const bool is_modelled = IsModelled(options.device);
  RequireRoom(info, operands, is_modelled);

  tensorio::TensorInfo result{ToElementType(operands.dtype()), operands.shape(),
                              operands.files()[0].reader().info().name,
                              tensorio::FormatForWriting(output) == tensorio::Format::kNpy &&
                                  operands.CanStayColumnMajor()};
  if (result.name.empty()) result.name = info.outputs[0].name;
  // The result may take the place of an input of its own shape, but never of a bias or a weight.
  for (std::size_t i = 0; i < operands.files().size(); ++i) {
    const tensorio::Reader& input = operands.files()[i].reader();
    if (!tensorio::IsSameFile(input.path(), output)) continue;
    const std::string& name = input.info().name;
    if (info.form == Form::kLinear || info.inputs[i].is_row) {
      ThrowInvalid(fmt::format(
          "the result would replace '{}' in {}, which it does not stand in for; write it to "
          "another file",
          name.empty() ? info.inputs[i].name : name, output));
    }
    if (!name.empty()) result.name = name;
    break;
  }
  tensorio::Writer writer(output, result);

  std::chrono::duration<double> computing{};
  std::vector<std::byte> room;
  operands.ForEachPiece(is_modelled ? kEverything : kPieceElements, result.column_major,
                        [&](Piece& piece) {
                          const auto start = std::chrono::steady_clock::now();
                          const std::byte* results = RunPiece(info, operands, piece, options, room);
                          computing += std::chrono::steady_clock::now() - start;
                          writer.Append(results, piece.count());
                          progress(piece.first + piece.count(), operands.count());
                        });
  writer.Commit();
  return computing.count();
}

}  // namespace ogive::lab
