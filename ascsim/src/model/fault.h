#pragma once

#include <exception>
#include <string>
#include <utility>
#include <vector>

#include "ascsim/finding.h"
#include "ascsim/source_line.h"
#include "model/debugger.h"

namespace ascsim {

Finding MakeFinding(FindingId id, Severity severity, SourceLine where, std::string message,
                    std::string fix = {}, std::vector<std::string> notes = {});

// Ends the launch; RunKernel catches it and reports the finding. Observers may throw it too.
class KernelFault : public std::exception {
 public:
  explicit KernelFault(Finding finding) : finding_(std::move(finding)) {
    debugger::OnFinding(finding_);
  }
  const char* what() const noexcept override { return finding_.message.c_str(); }
  const Finding& finding() const { return finding_; }

 private:
  Finding finding_;
};

// Sees the finding of each Fail on this thread while the stack that led to it still stands.
inline thread_local void (*before_fault)(Finding&) = nullptr;

// Throws a KernelFault with an error finding.
[[noreturn]] void Fail(FindingId id, SourceLine where, std::string message, std::string fix = {},
                       std::vector<std::string> notes = {});

}  // namespace ascsim
