// The calls that the front end inserts into device code, to tell the model what only the source
// shows. Outside a kernel they do nothing.
#pragma once

#include <cstdint>

#include "ascsim/source_line.h"

namespace ascsim::hooks {

// Lives around a loop that waits for a value in memory, and, with `waits` false, around the
// branches that leave it.
class LoopScope {
 public:
  LoopScope(bool waits, bool cleans, bool is_bounded);
  ~LoopScope() noexcept(false);
  LoopScope(const LoopScope&) = delete;
  LoopScope& operator=(const LoopScope&) = delete;

 private:
  uint8_t outer_polling_ = 0;
  bool outer_is_bounded_ = false;
};
inline LoopScope OpenLoop(bool waits, bool cleans, bool is_bounded) {
  return {waits, cleans, is_bounded};
}

// Each gives back its first argument. `variable` names the one that the value is read from, if any.
int64_t StoreNarrow(int64_t value, const char* variable, const char* owner, const char* name,
                    int32_t offset, int32_t bits, bool is_signed, SourceLine where = Here());
int64_t PassNarrow(int64_t value, const char* variable, const char* call, const char* name,
                   int32_t bits, bool is_signed, SourceLine where = Here());
const void* PassStruct(const void* object, const char* owner, const char* call,
                       SourceLine where = Here());
uint64_t MakePlainPointer(uint64_t address, SourceLine where = Here());

}  // namespace ascsim::hooks

// Comes before a load or store that may be of global memory or of the Unified Buffer. Its callers
// do not expect an exception, so a fault leaves them by a jump.
extern "C" void ascsim_note_pointer_access(const void* address, uint64_t bytes, uint32_t writes,
                                           const char* file, int32_t line) noexcept;
