#include "toolchain/missing_api.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <fstream>
#include <optional>
#include <set>
#include <utility>

#include "system/errors.h"
#include "system/files.h"
#include "toolchain/fallout.h"
#include "toolchain/tokens.h"

namespace ascsim::toolchain {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// The vendor builds host code with GCC, which takes these.
constexpr struct {
  const char* message;  // Clang's.
  const char* token;
  const char* what;
} kOnlyForGcc[] = {
    {"variable-sized object may not be initialized", "[]",
     "GCC's initialiser for an array of variable length"},
    {"declaration conflicts with target of using declaration already in scope", "()",
     "GCC's rule that lets a function hide a using-declaration"},
};

// The last part of the quoted name that starts at `quote`: Gelu from 'AscendC::Gelu'.
std::string QuotedName(std::string_view message, size_t quote) {
  const std::string_view name =
      message.substr(quote + 1, message.find('\'', quote + 1) - quote - 1);
  const size_t scope = name.rfind("::");
  return std::string(scope == kNowhere ? name : name.substr(scope + 2));
}

// The name that a message of Clang's says is unknown.
std::optional<std::string> UnknownName(std::string_view message) {
  for (const std::string_view lead : {"member named '", "undeclared identifier '", "type name '",
                                      "type named '", "template named '"}) {
    if (const size_t at = message.find(lead); at != kNowhere) {
      return QuotedName(message, at + lead.size() - 1);
    }
  }
  return std::nullopt;
}

// A name that ascsim's headers do mention was misused: without its namespace, say.
std::set<std::string> WordsOfHeaders(const std::string& include_directory) {
  std::set<std::string> words;
  for (const std::string& path : ListFiles(include_directory)) {
    const std::string header = ReadFile(path);
    for (const Token& token : Tokenize(header)) {
      if (token.kind == Token::Kind::kWord) words.emplace(token.text);
      if (token.kind != Token::Kind::kDirective) continue;
      const std::vector<Token> parts = Tokenize(token.text.substr(token.text.find('#') + 1));
      if (parts.size() > 1 && parts[0].Is("define")) words.emplace(parts[1].text);
    }
  }
  return words;
}

std::string SourceLineOf(const Diagnostic& error) {
  std::ifstream file(error.file);
  std::string line;
  for (int number = 0; number < error.line && std::getline(file, line);) ++number;
  return line;
}

// The vendor builds a kernel once for each tiling key, so there the preprocessor knows the key.
bool TestsKeyInPreprocessor(const Diagnostic& error) {
  const std::string line = SourceLineOf(error);
  return error.message.find("preprocessor") != kNowhere && line.find("TILING_KEY_") != kNowhere;
}

// An unknown macro is read as a declaration, so the compiler's message need not name it.
std::optional<std::string> MacroOnLineOf(const Diagnostic& error) {
  const std::string line = SourceLineOf(error);
  const std::vector<Token> tokens = Tokenize(line);
  if (tokens.size() < 2 || !tokens[1].Is("(") || tokens[0].text.find('_') == kNowhere) {
    return std::nullopt;
  }
  return std::string(tokens[0].text);
}

Finding NotModelled(const Diagnostic& error, const std::string& what) {
  return {FindingId::kNotModelled,
          Severity::kError,
          error.file,
          error.line,
          what + " belongs to the vendor's toolkit, and ascsim does not model it",
          {"this is a gap in the model, and says nothing about your code"},
          "build this part with the vendor's toolkit, or use a call that ascsim models"};
}

// Some messages quote no name: "expected namespace name".
std::optional<std::string> NameAtFault(const Diagnostic& error, const Fallout& fallout) {
  if (std::optional<std::string> name = UnknownName(error.message)) return name;
  for (const Statement* statement : fallout.StatementsAt(error)) {
    const std::vector<std::string>& tokens = statement->tokens;
    if (error.message == "expected namespace name" && tokens.size() > 3 && tokens[0] == "using") {
      return tokens[tokens.size() - 2];
    }
  }
  return MacroOnLineOf(error);
}

// To Clang a pointer has no address space, so two such overloads are one function.
std::optional<std::string> OverloadBySpace(const Diagnostic& error, const Fallout& fallout) {
  if (!error.message.starts_with("redefinition of") && !error.message.ends_with("be redeclared") &&
      !error.message.starts_with("functions that differ only")) {
    return std::nullopt;
  }
  using Head = std::pair<std::string, std::vector<std::string>>;  // A name, and its spaces.
  const auto head_of = [](const Statement& statement) {
    const std::vector<std::string>& tokens = statement.tokens;
    const auto open = std::ranges::find(tokens, "(");
    if (open == tokens.begin() || open == tokens.end()) return Head();
    Head head(open[-1], {});
    std::copy_if(open, tokens.end(), std::back_inserter(head.second), [](const std::string& word) {
      return word == "__gm__" || word == "__ubuf__" || word == "__local_mem__" ||
             word == "__cbuf__" || word == "__ca__" || word == "__cb__" || word == "__cc__" ||
             word == "GM_ADDR";
    });
    return head;
  };
  for (const Statement* here : fallout.StatementsAt(error)) {
    const Head head = head_of(*here);
    bool has_other = false;
    bool has_twin = false;
    for (const Statement& earlier : fallout.StatementsOf(error.file)) {
      if (&earlier == here) break;
      const Head other = head_of(earlier);
      if (other.first != head.first || earlier.parent != here->parent) continue;
      has_other |= other.second != head.second;
      has_twin |= earlier.tokens == here->tokens;
    }
    if (!head.first.empty() && has_other && !has_twin) return head.first;
  }
  return std::nullopt;
}

const vendor::ApiEntry* EntryFor(const std::string& name, const Diagnostic& error) {
  const vendor::ApiEntry* entry = vendor::FindApi(name);
  const vendor::ApiEntry* of_registers = vendor::FindApi("Reg::" + name);
  const bool means_registers = entry == nullptr || error.message.ends_with("Reg'");
  return of_registers != nullptr && means_registers ? of_registers : entry;
}

// Whether one slip of the finger turns `meant` into `typed`. Names that differ in a digit are
// usually both right.
bool IsOneSlipFrom(std::string_view typed, std::string_view meant) {
  if (std::max(typed.size(), meant.size()) < 5) return false;
  while (!typed.empty() && !meant.empty() && typed.front() == meant.front())
    typed.remove_prefix(1), meant.remove_prefix(1);
  while (!typed.empty() && !meant.empty() && typed.back() == meant.back())
    typed.remove_suffix(1), meant.remove_suffix(1);
  if (typed.find_first_of("0123456789") != kNowhere) return false;
  const bool is_swap =
      typed.size() == 2 && meant.size() == 2 && typed[0] == meant[1] && typed[1] == meant[0];
  return is_swap || (typed.size() <= 1 && meant.size() <= 1);
}

// Libraries that are built on Ascend C, and add nothing to its own namespace.
bool HasOwnNamespace(const std::string& header) {
  return std::ranges::any_of(std::array{"atvoss/", "catlass/", "tensor_api/", "blaze/", "pto/"},
                             [&](const char* folder) { return header.find(folder) != kNowhere; });
}

std::string AsText(const Diagnostic& each) {
  return fmt::format("{}{}: {}{}\n{}",
                     each.file.empty() ? "" : fmt::format("{}:{}: ", each.file, each.line),
                     each.is_warning ? "warning" : "error", each.message,
                     each.id == FindingId::kCompileError ? "" : fmt::format(" [{}]", Name(each.id)),
                     each.fix.empty() ? "" : "note: fix: " + each.fix + "\n");
}

// Sorts a failed build's errors into gaps, what follows from them, and the author's own.
class Triage {
 public:
  Triage(CompileResult& result, const std::string& include_directory, vendor::Target target)
      : result_(result), target_(target), our_words_(WordsOfHeaders(include_directory)) {}

  void Run() {
    std::vector<Diagnostic> others;
    for (Diagnostic& error : result_.errors) {
      if (!TakeAsGap(error)) others.push_back(error);
    }
    if (result_.not_modelled.empty()) return;
    std::erase_if(others, [&](const Diagnostic& error) { return FollowsFromGap(error); });
    result_.diagnostics.clear();
    for (const Diagnostic& warning : result_.warnings) result_.diagnostics += AsText(warning);
    if (others.empty()) {
      result_.status = kExitNotModelled;
      return;
    }
    for (const Diagnostic& error : others) result_.diagnostics += AsText(error);
    for (const Finding& gap : std::exchange(result_.not_modelled, {})) {
      result_.diagnostics += fmt::format("{}:{}: note: {}\n", gap.file, gap.line, gap.message);
    }
    result_.errors = std::move(others);
  }

 private:
  bool AddGap(const Diagnostic& error, const std::string& name, const std::string& what) {
    fallout_.AddGap(error, name);
    if (told_.insert(what).second) result_.not_modelled.push_back(NotModelled(error, what));
    return true;
  }

  bool TakeAsGap(Diagnostic& error) {
    if (error.id != FindingId::kCompileError) return false;
    if (const std::string header = VendorsHeader(error); !header.empty()) {
      lacks_header_ = true;
      if (header.find("simt_api/") == kNowhere) {
        lacks_unlisted_names_ = true;
        lacks_names_of_ascend_c_ |= !HasOwnNamespace(header);
      }
      return AddGap(error, header, header);
    }
    for (const auto& [message, token, what] : kOnlyForGcc) {
      if (error.message == message) return AddGap(error, token, what);
    }
    if (TestsKeyInPreprocessor(error)) {
      lacks_unlisted_names_ = lacks_names_of_ascend_c_ = true;
      return AddGap(error, "TILING_KEY_VAR", "#if on the tiling key");
    }
    if (const std::optional<std::string> name = OverloadBySpace(error, fallout_)) {
      return AddGap(error, *name, "overloading " + *name + " by address space");
    }
    const std::optional<std::string> name = NameAtFault(error, fallout_);
    if (name && error.message.starts_with("no member named")) {
      // "no member named 'SetMask' in 'AscendC::AscendCUtils'"
      const size_t in = error.message.find("' in '");
      std::string owner = in == kNowhere ? "" : error.message.substr(in + 5);
      owner = owner.empty() ? "" : QuotedName(owner.substr(0, owner.find('<')), 0);
      const std::string member = owner + "::" + *name;
      const vendor::ApiEntry* entry = vendor::FindApi(member);
      if (entry != nullptr && entry->availability.Has(target_)) return AddGap(error, *name, member);
    }
    if (!name || our_words_.contains(*name)) return false;
    const vendor::ApiEntry* entry = EntryFor(*name, error);
    if (entry == nullptr) return false;
    if (entry->availability.Has(target_)) {
      lacks_unlisted_names_ |= error.message == "expected namespace name";
      return AddGap(error, *name, *name);
    }
    error.message = *name + " " + entry->availability.WhyNot(target_);
    error.id = entry->availability.HasChipOf(target_) ? FindingId::kNotInRelease
                                                      : FindingId::kUnsupportedOnChip;
    error.fix = "use another call";
    if (told_.insert(*name).second) result_.diagnostics += AsText(error);
    return false;
  }

  bool IsOfMissingHeader(const std::string& name) const {
    return lacks_header_ && vendor::FindApi("Simt::" + name) != nullptr;
  }

  // Whether an unqualified name could come from a namespace that a missing header has.
  bool OpensOtherNamespace() const {
    for (const Diagnostic& error : result_.errors) {
      for (const Statement& statement : fallout_.StatementsOf(error.file)) {
        const std::vector<std::string>& tokens = statement.tokens;
        const auto word = std::ranges::find(tokens, "namespace");
        if (tokens.end() - word < 3) continue;
        const std::string& last = tokens[tokens.size() - 2];
        if (last != "AscendC" && last != "std") return true;
      }
    }
    return false;
  }

  bool IsMisspelt(const std::string& name) const {
    return std::ranges::any_of(our_words_, [&](const std::string& word) {
      return word != name && IsOneSlipFrom(name, word) && vendor::FindApi(word) != nullptr;
    });
  }

  // The table has not all the names of the larger libraries, so this goes by where a name is
  // looked up, and by how theirs look.
  bool MayBeUnlisted(const std::string& name, const Diagnostic& error) const {
    if (!lacks_unlisted_names_) return false;
    if (error.message.find(" in namespace ") != kNowhere) {
      return lacks_names_of_ascend_c_ || error.message.find(" in namespace 'AscendC'") == kNowhere;
    }
    if (name[0] == '_' || name == UpperCase(name)) return true;
    if (std::isupper(name[0] & 0xff) == 0 || IsMisspelt(name)) return false;
    const bool is_scope = SourceLineOf(error).find(name + "::") != kNowhere;
    return is_scope || lacks_names_of_ascend_c_ || OpensOtherNamespace();
  }

  bool FollowsFromGap(const Diagnostic& error) {
    if (error.id == FindingId::kNotInRelease || error.id == FindingId::kUnsupportedOnChip)
      return false;
    // One field of an unknown type spoils a whole tiling class.
    if (error.message.ends_with("'DeclareField'")) return true;
    const std::optional<std::string> name = NameAtFault(error, fallout_);
    const bool is_unknown =
        name && (UnknownName(error.message) || error.message == "expected namespace name");
    // The vendor's host headers repeat constants that ours have only for kernels.
    const bool is_constant =
        is_unknown && *name == UpperCase(*name) && vendor::FindApi(*name) != nullptr;
    if ((name && MayBeUnlisted(*name, error)) || is_constant ||
        (is_unknown && IsOfMissingHeader(*name))) {
      fallout_.AddGap(error, *name);
      return true;
    }
    if (is_unknown && error.message.find("member named") == kNowhere) return fallout_.Hides(*name);
    if (is_unknown && error.message.find(" in namespace ") != kNowhere)
      return fallout_.Hides(*name);
    // A missing header may have had another overload of a name that is known.
    for (const Statement* statement : fallout_.StatementsAt(error)) {
      const auto is_theirs = [&](const std::string& word) { return IsOfMissingHeader(word); };
      if (std::ranges::any_of(statement->tokens, is_theirs)) return true;
    }
    return error.is_in_template || fallout_.Reaches(error);
  }

  CompileResult& result_;
  const vendor::Target target_;
  const std::set<std::string> our_words_;
  Fallout fallout_{result_.errors};
  std::set<std::string> told_;
  bool lacks_header_ = false;
  bool lacks_unlisted_names_ = false;
  bool lacks_names_of_ascend_c_ = false;  // Some of those may be in AscendC, or global.
};

}  // namespace

std::string VendorsHeader(const Diagnostic& error) {
  if (!error.message.ends_with("' file not found")) return "";
  std::string header = QuotedName(error.message, 0);
  const bool is_known = header.find("..") == kNowhere && header.find('.') != kNowhere &&
                        vendor::FindApi(header) != nullptr;
  return is_known ? header : "";
}

void ExplainUnknownNames(CompileResult& result, const std::string& include_directory,
                         vendor::Target target) {
  Triage(result, include_directory, target).Run();
}

}  // namespace ascsim::toolchain
