// How `judge` and `tune` describe cases and failures.
#pragma once

#include <string>

#include "cli/kernel_job.h"

namespace ogive::cli {

// "f32 (5, 64, 33)", or "f16 (100003,) on 7 cores"
std::string CaseText(const judge::Case& tried);

// A modelled time for a table: "2.31", or "-".
std::string Microseconds(std::optional<double> value);

// The keys that a case has in every command.
Json ToJson(const judge::CaseResult& result);

// Both verdicts, the findings and the smallest failures; not the cases.
Json ToJson(const judge::Verdicts& verdicts, const OperatorInfo& info);
std::string ToText(const judge::Verdicts& verdicts, const OperatorInfo& info);

// Why a kernel fails, in one line.
std::string FailureLine(const judge::Verdicts& verdicts, const OperatorInfo& info);

int ExitStatusOf(const judge::Verdicts& verdicts);

}  // namespace ogive::cli
