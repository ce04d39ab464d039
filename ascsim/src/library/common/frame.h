// What surrounds every library call's arithmetic: the checks of its operands, and its scratch.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "ascsim/library/call.h"
#include "calls/common/type_rules.h"
#include "library/common/scratch_sizes.h"

namespace ascsim::library {

// Whether the destination may be a source.
enum class InPlace : uint8_t {
  kAllowed,
  kSurvived,  // The manual forbids it, but the instructions happen to give the right result.
  kSurvivedInRegisters,  // The same on dav-3510 alone.
  kRefused,
};

// A matrix in the Unified Buffer. Its rows start `pitch` elements apart.
struct Layout {
  Layout(uint32_t count) : Layout(1, count) {}
  Layout(uint32_t row_count, uint32_t length) : Layout(row_count, length, length) {}
  Layout(uint32_t row_count, uint32_t length, uint32_t row_pitch)
      : rows(row_count), columns(length), pitch(row_pitch) {}

  uint32_t rows;
  uint32_t columns;
  uint32_t pitch;
};

bool HasRegisters();
// False on a cube core, which skips the library's calls.
bool RunsHere(const Site& site);

// These end the launch.
void RequireTypes(const Site& site, Type type, TypeSet on_2201, TypeSet on_3510);
void RequireTypes(const Arguments& arguments, TypeSet types);
void RequireRegisters(const Site& site);
// `problem` follows the call's name.
[[noreturn]] void Refuse(const Site& site, FindingId id, std::string_view problem,
                         std::string_view fix = {});
// `what` names a length of `count` elements, which must be whole blocks of 32 bytes.
void RequireWholeBlocks(const Site& site, const char* what, uint32_t count, Type type);
void RequireRange(const Site& site, const char* what, int64_t value, int64_t least, int64_t most);

// From Open on, instructions and findings bear the library call's name and its caller's line.
class Frame {
 public:
  explicit Frame(const Site& site);
  // Adds the operands, and opens.
  Frame(const Arguments& arguments, InPlace in_place);
  ~Frame();
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;

  void AddOperand(const char* name, bool is_write, const Operand& operand, Layout layout,
                  uint32_t alignment = kBlockBytes);
  void Open(InPlace in_place);

  // Cuts the scratch into `arrays` equal arrays, and says how many of the `count` elements each
  // has.
  uint32_t SplitScratch(uint32_t arrays, uint32_t element_bytes, uint32_t count);
  LocalView Array(uint32_t index) const {
    return scratch_.Advanced(uint64_t{index} * used_scratch_.run_stride);
  }
  // Says how many passes the scratch that there is will take.
  uint32_t TakeScratch(ScratchBytes need);
  void StartPass();

  const Site& site() const { return site_; }
  const std::vector<Access>& operands() const { return operands_; }
  // Of no bytes, unless the scratch has been split or taken.
  const Access& used_scratch() const { return used_scratch_; }

 private:
  void FindScratch(ScratchBytes need);
  void CheckScratch();

  Core& core_;
  const Site site_;
  std::vector<Access> operands_;
  LocalView scratch_;
  Access used_scratch_;
};

// "src", or "src0" and so on if there are several.
const char* NameOfSource(const Arguments& arguments, size_t index);

}  // namespace ascsim::library
