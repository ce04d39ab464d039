// What `ascsim cc` tells the timing model about a kernel's own scalar code.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ascsim {

// Scalar instructions, told apart as far as their cost differs.
enum class ScalarOp : uint8_t { kInteger, kFloating, kDivision, kLoad, kStore, kBranch };
inline constexpr size_t kScalarOpCount = static_cast<size_t>(ScalarOp::kBranch) + 1;

// A stretch of a kernel with no branch inside, as an optimising compiler would leave it.
struct CodeBlock {
  const char* file;
  int32_t line;
  uint32_t argument_bytes;  // At a kernel's entry: how much of its arguments it reads.
  uint32_t copies;          // How often unrolling repeats it in the program.
  // Those of the API's calls are left out. An unrolled loop shares its branch among its copies.
  float instructions[kScalarOpCount];
  const char* callers = "";  // Of its line: "k.asc:20, from k.asc:31".
};

}  // namespace ascsim

// The front end puts a call of this at the start of each block.
extern "C" void AscsimRunCode(const ascsim::CodeBlock* block);
