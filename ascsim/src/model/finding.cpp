#include "ascsim/finding.h"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "model/fault.h"

namespace ascsim {

#define NAME_OF(id, name) name,

std::string_view Name(FindingId id) {
  constexpr std::array kNames = {ASCSIM_FINDINGS(NAME_OF)};
  return kNames.at(static_cast<size_t>(id));  // It may have come from another process.
}

std::string_view Name(Severity severity) {
  return severity == Severity::kError ? "error" : "warning";
}

std::string Describe(const Finding& finding) {
  std::string text = fmt::format("{}:{}: {}: {} [{}]\n", finding.file, finding.line,
                                 Name(finding.severity), finding.message, Name(finding.id));
  for (const std::string& note : finding.notes) text += "  " + note + "\n";
  if (!finding.fix.empty()) text += "  fix: " + finding.fix + "\n";
  return text;
}

std::string ToJson(const std::vector<Finding>& findings) {
  using Json = nlohmann::json;
  Json list = Json::array();
  for (const Finding& finding : findings) {
    Json& entry = list.emplace_back();
    entry["id"] = Name(finding.id);
    entry["severity"] = Name(finding.severity);
    entry["file"] = finding.file;
    entry["line"] = finding.line;
    entry["message"] = finding.message;
    entry["notes"] = finding.notes;
    entry["fix"] = finding.fix;
  }
  Json report;
  report["findings"] = std::move(list);
  // File names and assertion texts need not be UTF-8.
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

int ExitStatus(const std::vector<Finding>& findings) {
  int status = 0;
  for (const Finding& finding : findings) {
    if (finding.severity != Severity::kError) continue;
    if (finding.id != FindingId::kNotModelled) return 1;
    status = 3;
  }
  return status;
}

Finding MakeFinding(FindingId id, Severity severity, SourceLine where, std::string message,
                    std::string fix, std::vector<std::string> notes) {
  return {
      id, severity, where.file, where.line, std::move(message), std::move(notes), std::move(fix)};
}

void Fail(FindingId id, SourceLine where, std::string message, std::string fix,
          std::vector<std::string> notes) {
  Finding finding = MakeFinding(id, Severity::kError, where, std::move(message), std::move(fix),
                                std::move(notes));
  if (before_fault != nullptr) before_fault(finding);
  throw KernelFault(std::move(finding));
}

}  // namespace ascsim
