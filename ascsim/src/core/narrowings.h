// Follows values that did not fit a narrow parameter or field, as far as the call that takes them.
// The front end tells of each step; ascsim/frontend_hooks.h has the calls that it inserts.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/core.h"

namespace ascsim {

// A variable, a field of a struct of parameters, or a parameter of a call.
struct NarrowPlace {
  const char* owner;  // The struct or the call. A variable's is unique to it.
  const char* name;
  int32_t offset;  // In the struct; otherwise negative.
  int32_t bits;
  bool is_signed;
};

class Narrowings {
 public:
  explicit Narrowings(Core& core) : core_(core) {}

  // `value` is stored in `place`. `variable` is the owner of the one that it comes from, or empty.
  void Store(const NarrowPlace& place, int64_t value, const char* variable, SourceLine where);
  void PassArgument(const NarrowPlace& place, int64_t value, const char* variable, Call call);
  void PassStruct(const char* owner, const void* object, Call call);

  // A stride matters only to an instruction that takes more than one step.
  void OnInstruction(const Instruction& instruction) {
    if (!strides_.empty()) SettleStrides(instruction);
  }
  void SettleStrides(bool repeats, bool has_blocks = true);

 private:
  struct Wrap {
    NarrowPlace place;
    int64_t wanted;
    int64_t kept;
    SourceLine where;
    Call call = {};
  };

  std::optional<Wrap> WrapOf(const NarrowPlace& place, int64_t value, const char* variable,
                             SourceLine where) const;
  void Pass(Wrap wrap, Call call);
  void SettleStrides(const Instruction& instruction);
  void Report(const Wrap& wrap);

  Core& core_;
  std::vector<Wrap> stored_;
  std::vector<Wrap> strides_;  // Of the call that is about to be made.
};

}  // namespace ascsim
