// What surrounds every library call's arithmetic: the checks of its operands, and its scratch.
#pragma once

#include <cstdint>

#include "ascsim/library/call.h"
#include "calls/common/type_rules.h"

namespace ascsim::library {

// Whether the destination may be a source.
enum class InPlace : uint8_t {
  kAllowed,
  kSurvived,  // The manual forbids it, but the instructions happen to give the right result.
  kRefused,
};

struct Rules {
  InPlace in_place = InPlace::kSurvived;
  bool computes_in_float = false;
  // From float back to half, where there are no vector registers.
  AscendC::RoundMode narrowing = AscendC::RoundMode::CAST_NONE;
};

void RequireTypes(const Arguments& arguments, TypeSet types);
void RequireRegisters(const Arguments& arguments);
bool HasRegisters();

// While it lives, instructions and findings bear the library call's name and its caller's line.
class Frame {
 public:
  Frame(const Arguments& arguments, InPlace in_place);
  ~Frame();
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

  // Cuts the scratch into `arrays` equal arrays, and says how many elements each has.
  uint32_t SplitScratch(uint32_t arrays, uint32_t element_bytes);
  LocalView Array(uint32_t index) const {
    return scratch_.Advanced(uint64_t{index} * array_bytes_);
  }
  void StartPass();

 private:
  void CheckScratch(const Access& used) const;

  Core& core_;
  const Arguments& arguments_;
  std::vector<Access> operands_;  // The sources, then the destination.
  LocalView scratch_;
  uint32_t array_bytes_ = 0;
};

}  // namespace ascsim::library
