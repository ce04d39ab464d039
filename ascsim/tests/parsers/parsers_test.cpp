// Properties of the readers of text and bytes that other programs have made.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <stdexcept>

#include "profile/formats.h"
#include "runtime/journal.h"
#include "system/files.h"
#include "toolchain/diagnostics.h"
#include "toolchain/rewriter.h"

namespace ascsim {
namespace {

// Random bytes would never get past a reader's first test.
std::string TextOf(const std::vector<std::string>& pieces) {
  std::string text;
  for (const std::string& piece :
       *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces))) {
    text += piece;
  }
  return text;
}

std::string Mutated(std::string text) {
  for (int edits = *rc::gen::inRange(1, 4); edits > 0 && !text.empty(); --edits) {
    const auto anywhere =
        rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, text.size()));
    text.replace(*anywhere, *rc::gen::inRange(0, 3), *rc::gen::inRange(0, 3),
                 *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<char>()));
  }
  return text;
}

RC_GTEST_PROP(Rewriter, MovesNoLineOfAnyText, ()) {
  const std::string text = TextOf({"<<<",
                                   ">>>",
                                   "<",
                                   ">",
                                   "(",
                                   ")",
                                   "[",
                                   "]",
                                   "{",
                                   "}",
                                   ",",
                                   ";",
                                   "::",
                                   "->",
                                   "...",
                                   "\n",
                                   " ",
                                   "0",
                                   "__null ",
                                   "k ",
                                   "erf",
                                   "k<<<1>>>(",
                                   "template <class T> __global__ void k(",
                                   "\"",
                                   "extern \"C\" ",
                                   "__global__ ",
                                   "__aicore__ ",
                                   "aicore",
                                   "__bf16 ",
                                   "if constexpr (",
                                   "op::TilingKey",
                                   "\n# 1 \"f\" 3\n",
                                   "'",
                                   "R\"("});
  const std::string rewritten = toolchain::RewriteAscendC(text);
  // A literal that spans lines would be repeated in the kernel's name.
  if (text.find_first_of("\"'") == std::string::npos) {
    RC_ASSERT(std::ranges::count(rewritten, '\n') == std::ranges::count(text, '\n'));
  }
}

RC_GTEST_PROP(Diagnostics, AnErrorIsFoundWhateverWasPrintedBeforeIt, ()) {
  const std::string noise =
      TextOf({"a.h", "/ours/b.h", ":", "12", "99999999999", ": ", " ", "\n",
              "error: ", "warning: ", "note: ", "note: fix: ", "in ", "\x1b[1m",
              " [not-in-release]", "ld: ", "undefined reference to ", "\xff"});
  const auto found = toolchain::ParseDiagnostics(noise + "\nk.asc:7:3: error: it broke\n", "/ours");
  RC_ASSERT(!found.empty());
  RC_ASSERT(found.back() == (toolchain::Diagnostic{"k.asc", 7, "it broke"}));
}

std::string JournalOf(const std::vector<std::string>& messages) {
  const TemporaryDirectory folder;
  WriteFile(folder / "journal", "");
  const JournalWriter writer(folder / "journal");
  int line = 0;
  for (const std::string& message : messages) {
    writer.Add(
        Finding{FindingId::kRace, Severity::kError, "k.asc", ++line, message, {message}, ""});
  }
  return ReadFile(folder / "journal");
}

TEST(Journal, OneThatIsCutAnywhereKeepsWhatCameBeforeAndSaysSo) {
  const std::string journal = JournalOf({"one", "two"});
  for (size_t bytes = JournalOf({"one"}).size() + 1; bytes < journal.size(); ++bytes) {
    const RunRecord record = ReadJournal(journal.substr(0, bytes));
    EXPECT_FALSE(record.is_whole);
    ASSERT_EQ(record.findings.size(), 1U);
    EXPECT_EQ(record.findings[0].message, "one");
  }
}

// As when one process's write was cut short, and another's came after it.
RC_GTEST_PROP(Journal, ADamagedOneStillMakesAReport, ()) {
  static const std::string kJournal = JournalOf({"one", "two"});
  const RunRecord record = ReadJournal(kJournal + Mutated(kJournal));
  RC_ASSERT(record.findings.size() >= 2U);
  RC_ASSERT(ReportJson(record, {}).find("two") != std::string::npos);
}

RC_GTEST_PROP(ProfileJson, ADamagedOneIsComparedOrRefused, ()) {
  const std::string profile =
      R"({"launches": [{"kernel": "k", "chip": "c", "mhz": 1, "cache": "warm",
    "task_us": 2, "lines": [{"file": "f", "line": 3, "source": "s", "call": "Add", "pipe": "V",
    "busy_us": 1}]}]})";
  try {
    RC_ASSERT(CompareProfiles(Mutated(profile), profile).text.find("2.000 us now") !=
              std::string::npos);
  } catch (const std::invalid_argument& refusal) {
    RC_ASSERT(std::string_view(refusal.what()).starts_with("it"));
  }
}

}  // namespace
}  // namespace ascsim
