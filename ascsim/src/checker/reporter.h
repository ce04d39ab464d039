// Turns addresses and pipes into the kernel author's terms.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "checker/byte_ranges.h"
#include "model/observer.h"

namespace ascsim {

// One call in the kernel's source.
struct Site {
  const char* name = nullptr;
  const char* file = nullptr;
  int line = 0;

  static Site Of(const Instruction& instruction) {
    return {instruction.name, instruction.where.file, instruction.where.line};
  }
  SourceLine where() const { return {file, line}; }
  bool operator==(const Site&) const = default;
};

std::string_view PipeName(Pipe pipe);       // "MTE2"
std::string EventName(Pipe from, Pipe to);  // "MTE2_V"
std::string Place(SourceLine where);        // "gelu.cpp:41"

// The buffers and the findings of one launch.
class Reporter {
 public:
  Reporter(Launch launch, FindingSink& sink);

  const Launch& launch() const { return launch_; }
  FindingSink& sink() const { return sink_; }

  // True only once, so that a fault in a loop is put into words only once.
  bool IsFirst(FindingId id, Severity severity, SourceLine where);
  void Report(FindingId id, Severity severity, SourceLine where, std::string message,
              std::string fix, std::vector<std::string> notes = {});

  // Adds it to launch().buffers, unless it is there.
  void Add(const GlobalBuffer& buffer);
  // The index in launch().buffers of the allocation that holds `address`, or -1.
  int GlobalIndex(uint64_t address) const;
  std::string GlobalName(int index) const;             // "kernel argument 2"
  std::string GlobalBytes(ByteRange addresses) const;  // "bytes [0, 64) of kernel argument 2"

 private:
  struct Seen {
    FindingId id;
    Severity severity;
    SourceLine where;
  };

  Launch launch_;
  FindingSink& sink_;
  std::vector<Seen> seen_;
  std::map<uint64_t, int> index_by_address_;
};

// The on-chip buffers of one core.
class LocalBuffers {
 public:
  void Add(const LocalBuffer& buffer);

  // The largest buffer that holds `address`, or null.
  const LocalBuffer* Find(Space space, uint64_t address) const;

  std::string Bytes(Space space, ByteRange range) const;  // "bytes [0, 64) of x_tile"
  std::string Describe(Space space, uint64_t address) const;

 private:
  std::vector<LocalBuffer> buffers_;
};

// What the checks of one core share.
struct CoreContext {
  std::string name() const { return reporter.launch().NameOf(index); }
  uint32_t block() const { return reporter.launch().BlockOf(index); }
  uint32_t core_in_block() const { return reporter.launch().CoreInBlock(index); }

  Reporter& reporter;
  uint32_t index;
  LocalBuffers buffers;
  const std::byte* unified = nullptr;  // Null when the launch computes no values.
  bool has_pipe = false;               // The kernel made a TPipe.
  // What the current instruction reads past its buffers, if the use of those lanes is followed.
  std::vector<ByteRange> surpluses{};
};

}  // namespace ascsim
