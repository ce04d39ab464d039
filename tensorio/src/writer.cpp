#include "tensorio/writer.h"

#include <algorithm>
#include <filesystem>
#include <optional>

#include "formats.h"
#include "tensorio/overwrite.h"

namespace tensorio {
namespace {

void CopyBytes(const InputFile& from, uint64_t begin, uint64_t end, OutputFile& to) {
  constexpr uint64_t kPiece = 4 << 20;
  for (; begin < end; begin += kPiece)
    to.Write(from.ReadText(begin, std::min(kPiece, end - begin)));
}

}  // namespace

struct Writer::State {
  explicit State(const std::string& path) : format(FormatForWriting(path)), file(path) {}

  Format format;
  OutputFile file;
  std::size_t element_size = 0;
  int64_t missing = 0;
  std::optional<InputFile> original;  // Locked for as long as it is open.
  uint64_t resume_at = 0;             // In the original.
};

Writer::Writer(const std::string& path, const TensorInfo& info)
    : state_(std::make_unique<State>(path)) {
  State& state = *state_;
  if (info.column_major && state.format != Format::kNpy) {
    throw std::logic_error("only .npy can hold a column-major tensor");
  }
  RequireSafeOutput(path, FileKind::kTensor);
  state.file.RequireRoom(CheckedBytes(path, info));
  state.element_size = SizeOf(info.type);
  state.missing = info.count();
  if (state.format == Format::kNpy) state.file.Write(NpyHeader(info));
  if (state.format != Format::kSafetensors) return;

  std::optional<Splice> splice;
  if (std::filesystem::exists(path) && std::filesystem::file_size(path) > 0) {
    // Whoever held the lock may have replaced the file, and then its successor is to be locked.
    while (!state.original.emplace(path).LockIfCurrent()) continue;
    splice = PlanSafetensorsSplice(*state.original, info);
  }
  if (!splice) {
    state.file.Write(SafetensorsHeader(path, info));
    state.resume_at = state.original ? state.original->size() : 0;
    return;
  }
  state.file.Write(splice->header);
  CopyBytes(*state.original, splice->data_begin, splice->old_begin, state.file);
  state.resume_at = splice->old_end;
}

Writer::~Writer() = default;

void Writer::Append(const void* elements, int64_t count) {
  state_->file.Write(elements, count * state_->element_size);
  state_->missing -= count;
}

void Writer::Commit() {
  State& state = *state_;
  if (state.missing != 0) throw std::logic_error("the elements written do not match the shape");
  if (state.original)
    CopyBytes(*state.original, state.resume_at, state.original->size(), state.file);
  state.file.Commit();
  state.original.reset();
}

}  // namespace tensorio
