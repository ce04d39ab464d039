// Tainted values that have reached global memory, and the verdict on them when the launch ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "checker/reporter.h"
#include "model/computation.h"

namespace ascsim::dataflow {

inline bool IsSameCall(const Call& a, const Call& b) {
  return a.where.line == b.where.line && a.where.file == b.where.file && a.name == b.name;
}

// Why a value is tainted.
struct Origin {
  enum Kind : uint8_t {
    kFresh,      // Nothing has written it, or read it.
    kUnwritten,  // It is made of such bytes, which `call` read first.
    kPadding,    // It is made of a copy's padding, which repeats the row's first element.
    kNonFinite,
    kSaturated,
  };

  // Unwritten bytes that only flow are the checker's to report.
  bool is_reportable() const { return kind >= kNonFinite || decider.name != nullptr; }
  bool IsLike(const Origin& other) const {
    return kind == other.kind && IsSameCall(call, other.call) && IsSameCall(decider, other.decider);
  }

  Kind kind = kFresh;
  Call call{};
  Call decider{};  // The Select, comparison, index, reduction or scalar code that it steered.
  const char* role = "";   // What it was to the decider.
  bool is_certain = true;  // Scalar code may have dropped it.
  bool is_in_library = false;
  Type type = Type::kOther;  // Of the result.
  uint8_t operand_count = 0;
  double operands[3] = {};
  double result = 0;
};

class Escapes {
 public:
  explicit Escapes(Reporter& reporter) : reporter_(reporter) {}

  struct Store {
    Call call;
    uint32_t core;
    bool is_atomic;
    bool may_be_padding;  // These bytes only round a copy up to whole blocks.
  };
  void Add(const Origin& origin, const Store& store, uint64_t address,
           std::span<const std::byte> bytes);
  // The kernel takes these bytes back, so they were no result.
  void OnRead(uint64_t address, uint64_t bytes);
  // Scalar code read unwritten bytes, and stored nothing afterwards.
  void ReportBranch(const Origin& origin, uint32_t core);
  void ReportAll();

 private:
  struct Escape {
    Origin origin;
    Store store;
    uint64_t address;
    std::vector<std::byte> bytes;
  };

  void Report(const Escape& escape);

  Reporter& reporter_;
  std::vector<Escape> escapes_;
};

}  // namespace ascsim::dataflow
