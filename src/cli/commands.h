// Each command prints its answer, as text or JSON, and returns the exit status. Failures throw.
#pragma once

#include <string_view>

#include "cli/arguments.h"

namespace ogive::cli {

inline constexpr int kFine = 0;
inline constexpr int kWrong = 1;
inline constexpr int kBadInput = 2;
inline constexpr int kUnavailable = 3;

int RunCommand(const Arguments& arguments);
int GenCommand(const Arguments& arguments);
int VerifyCommand(const Arguments& arguments);
int SweepCommand(const Arguments& arguments);
int ExportCommand(const Arguments& arguments);
int JudgeCommand(const Arguments& arguments);
int TuneCommand(const Arguments& arguments);
int LogCommand(const Arguments& arguments);
int BenchCommand(const Arguments& arguments);
int DevicesCommand(const Arguments& arguments);

// Says why on stderr and, with --json, on stdout too. Returns `status`.
int Fail(const Arguments& arguments, int status, std::string_view message);

}  // namespace ogive::cli
