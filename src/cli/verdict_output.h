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
Json ToJson(const judge::CaseResult& result, judge::Verdicts::Rule depth);

class VerdictPrinter {
 public:
  // `command_for` gives the command that repeats a case.
  explicit VerdictPrinter(const judge::Problem& problem,
                          std::function<std::string(const judge::Case&)> command_for = {})
      : problem_(problem), command_for_(std::move(command_for)) {}

  // The verdicts, the findings and the smallest failures; not the cases.
  Json ToJson(const judge::Verdicts& verdicts) const;
  std::string ToText(const judge::Verdicts& verdicts) const;

  // The verdict that a kernel fails and the cause that decided it, in one line.
  std::string FailureLine(const judge::Verdicts& verdicts) const;

 private:
  std::vector<judge::Verdicts::Rule> RulesOf(const judge::Verdicts& verdicts) const;
  std::string ElementText(const judge::Element& element, bool says_where) const;
  std::string FailureText(const judge::CaseResult& failed, const judge::Failure& failure) const;
  std::string WorstErrors(const judge::Verdicts& verdicts) const;

  const judge::Problem& problem_;
  std::function<std::string(const judge::Case&)> command_for_;
};

// What the user's code printed, behind a margin.
std::string PrintedText(std::string_view printed);

int ExitStatusOf(const judge::Verdicts& verdicts);

}  // namespace ogive::cli
