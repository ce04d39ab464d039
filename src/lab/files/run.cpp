#include "lab/files/run.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>

#include "core/names.h"
#include "lab/operate.h"
#include "tensorio/writer.h"

namespace ogive::lab {
namespace {

bool IsSameFile(const std::string& a, const std::string& b) {
  struct stat first {};
  struct stat second {};
  return stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0 &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

// A modelled time is that of one launch, so the model holds whole tensors: ours and its own copies.
void RequireRoomForModel(const Operands& operands) {
  const double needed = static_cast<double>(operands.count()) *
                        static_cast<double>(SizeOf(operands.dtype())) *
                        static_cast<double>(2 * operands.files().size() + 1);
  const double present =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (needed <= present) return;
  ThrowInvalid(fmt::format(
      "the model runs a tensor in one launch, which needs {:.1f} GiB of memory, and this "
      "machine has {:.1f} GiB; the cpu device takes any size",
      needed / 0x1p30, present / 0x1p30));
}

}  // namespace

double RunOnFiles(const OperatorInfo& info, Operands& operands, const std::string& output,
                  const Options& options, const Progress& progress) {
  const bool is_modelled = IsModelled(options.device);
  if (is_modelled) RequireRoomForModel(operands);

  tensorio::TensorInfo result{ToElementType(operands.dtype()), operands.shape(),
                              operands.files()[0].reader().info().name,
                              tensorio::FormatForWriting(output) == tensorio::Format::kNpy &&
                                  operands.CanStayColumnMajor()};
  if (result.name.empty()) result.name = info.outputs[0].name;
  // Working in place on one tensor of a checkpoint must not lose the others.
  auto existing = tensorio::Writer::Existing::kReplace;
  for (const TensorFile& file : operands.files()) {
    if (file.reader().format() == tensorio::Format::kSafetensors &&
        IsSameFile(file.reader().path(), output)) {
      existing = tensorio::Writer::Existing::kKeepOtherTensors;
      result.name = file.reader().info().name;
      break;
    }
  }
  tensorio::Writer writer(output, result, existing);

  std::chrono::duration<double> computing{};
  operands.ForEachPiece(
      is_modelled ? operands.count() : kPieceElements, result.column_major, [&](Piece& piece) {
        const void* inputs[kMaxInputs] = {};
        for (std::size_t i = 0; i < piece.inputs.size(); ++i) inputs[i] = piece.inputs[i].data();
        std::byte* in_place = piece.inputs[0].data();
        const auto start = std::chrono::steady_clock::now();
        Operate(info, operands.dtype(), piece.rows, piece.columns, inputs, in_place, options);
        computing += std::chrono::steady_clock::now() - start;
        writer.Append(in_place, piece.count());
        progress(piece.first + piece.count(), operands.count());
      });
  writer.Commit();
  return computing.count();
}

}  // namespace ogive::lab
