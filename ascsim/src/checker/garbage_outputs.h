// Garbage that left the cores for global memory, and the verdict on it when the launch ends.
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
  bool operator==(const Origin&) const = default;
};

// What is known of some bytes. The default is fresh memory.
struct Garbage {
  enum State : uint8_t {
    kSuspect,  // Garbage only where the values look like poison.
    kCertain,
    kClean,
  };
  State state = kSuspect;
  uint8_t element_bytes = 0;  // As for FindPoison.
  Origin origin;
  bool operator==(const Garbage&) const = default;
};

inline constexpr Garbage kCleanBytes{Garbage::kClean, 0, {}};

class GarbageOutputs {
 public:
  explicit GarbageOutputs(Reporter& reporter) : reporter_(reporter) {}

  // `writer` is about to put garbage at the global addresses `run`. It `is_tail` if good data
  // comes first in the same copy. `bytes` is the garbage itself; null if it is only a suspect.
  void Add(const CoreContext& core, const Site& writer, const Garbage& garbage, ByteRange run,
           bool is_tail, const std::byte* bytes);
  void ReportScalarRead(const CoreContext& core, const Origin& origin);
  void ReportAll(const std::vector<Footprint>& footprints);

 private:
  struct Escape {
    Site writer;
    Garbage garbage;
    int buffer = 0;
    ByteRange run;
    bool is_tail = false;
    std::vector<std::byte> first_bytes;
    std::vector<std::string> origin_notes;
  };

  std::vector<std::string> OriginNotes(const CoreContext& core, const Origin& origin) const;

  Reporter& reporter_;
  std::vector<Escape> escapes_;
};

}  // namespace ascsim
