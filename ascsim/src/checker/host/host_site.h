// Finds the source lines of the host's code. Call these under the process lock.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/host_record.h"

namespace ascsim {

struct ProgramLine {
  bool operator==(const ProgramLine&) const = default;

  std::string file;
  int number = 0;
};

// The program's own lines that a call was made from, innermost first.
const std::vector<ProgramLine>& ProgramLinesAt(void* return_address);
// Finds those of many calls in one go, which is far quicker.
void LookUpProgramLines(std::span<void* const> return_addresses);
// "k.asc:20, from k.asc:31"
std::string Places(std::span<const ProgramLine> lines);

// The calls that are under way on this thread.
HostSite CurrentHostSite();

// "main.cpp:12, from main.cpp:40". Without line tables, the name of the program.
std::string Place(const HostSite& site);

// At the innermost line that is the program's own.
Finding MakeFinding(FindingId id, Severity severity, const HostSite& site, std::string message,
                    std::string fix, std::vector<std::string> notes = {});

}  // namespace ascsim
