// How `judge` and `tune` describe cases and failures, and record them.
#pragma once

#include <string>

#include "cli/output.h"
#include "lab/judge/judge.h"

namespace ogive::cli {

// "f32 (5, 64, 33)", or "f16 (100003,) on 7 cores"
std::string CaseText(const lab::Case& tried);

// A modelled time for a table: "2.31", or "-".
std::string Microseconds(std::optional<double> value);

// The keys that a case has in every command.
Json ToJson(const lab::CaseResult& result);

// Both verdicts, the findings and the smallest failures; not the cases.
Json ToJson(const lab::Verdicts& verdicts, const OperatorInfo& info);
std::string ToText(const lab::Verdicts& verdicts, const OperatorInfo& info);

// Why a kernel fails, in one line.
std::string FailureLine(const lab::Verdicts& verdicts, const OperatorInfo& info);

int ExitStatusOf(const lab::Verdicts& verdicts);

// Appends to the trial log, and returns the line of an earlier entry for the same source and
// parameters, or 0. A log that cannot be written costs a warning, not the run's results.
int RecordTrial(const Arguments& arguments, const Json& trial);

}  // namespace ogive::cli
