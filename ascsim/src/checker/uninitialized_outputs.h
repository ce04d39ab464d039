// Uninitialised bytes that left the cores for global memory, and the verdict on them when the
// launch ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "checker/footprint.h"
#include "checker/reporter.h"

namespace ascsim {

// The first read of bytes that nothing had written.
struct Origin {
  Site reader;  // No name: the bytes have not been read yet.
  Space space = Space::kUnified;
  ByteRange bytes;
  // If the bytes were written, but not as meant: its number in UninitializedOutputs.
  int doubt = -1;
  bool was_overwritten = false;  // The author cannot have meant to mask such lanes out.
  bool operator==(const Origin&) const = default;
};

// What is known of some bytes. The default is fresh memory.
struct Uninitialized {
  enum State : uint8_t {
    kSuspect,  // Uninitialised only where the values look like poison.
    kCertain,
    kClean,
  };
  State state = kSuspect;
  uint8_t element_bytes = 0;  // As for FindPoison.
  Origin origin;
  bool operator==(const Uninitialized&) const = default;
};

inline constexpr Uninitialized kCleanBytes{Uninitialized::kClean, 0, {}};

class UninitializedOutputs {
 public:
  explicit UninitializedOutputs(Reporter& reporter) : reporter_(reporter) {}

  // `writer` is about to put such bytes at the global addresses `run`. `is_tail`: good data
  // comes first in the same copy. `bytes` are the bytes themselves; null if they are only suspect.
  void Add(const CoreContext& core, const Site& writer, const Uninitialized& uninitialized,
           ByteRange run, bool is_tail, const std::byte* bytes);
  // Gives the number by which an Origin names the warning.
  int AddDoubt(const Finding& warning);
  // A copy did not write `doubt`'s bytes of global memory, which matters unless another does.
  void AddGap(const CoreContext& core, const Doubt& doubt);
  // Raises the doubt's warning to an error.
  void Confirm(int doubt, std::string note);
  void ReportScalarRead(const CoreContext& core, const Origin& origin);
  void ReportAll(const std::vector<Footprint>& footprints);

 private:
  struct Escape {
    Site writer;
    Uninitialized uninitialized;
    int buffer = 0;
    ByteRange run;
    bool is_tail = false;
    std::vector<std::byte> first_bytes;
    std::vector<std::string> origin_notes;
  };

  struct Gap {
    int doubt;
    uint32_t core;
    int buffer;
    ByteRange bytes;
    std::vector<std::byte> old_values;
  };

  void ReportGaps(const std::vector<Footprint>& footprints);
  std::vector<std::string> OriginNotes(const CoreContext& core, const Origin& origin) const;

  Reporter& reporter_;
  std::vector<Escape> escapes_;
  std::vector<Finding> doubts_;
  std::vector<Gap> gaps_;
};

}  // namespace ascsim
