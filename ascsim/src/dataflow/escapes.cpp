#include "dataflow/escapes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "dataflow/elements.h"
#include "numerics/arithmetic.h"

namespace ascsim::dataflow {
namespace {

// Each origin keeps its first few escapes and its latest, any of which later copies may overwrite.
constexpr int kEscapesPerOrigin = 4;
constexpr size_t kSampledBytes = 8;
constexpr const char* kFillFix =
    "use no more elements than were copied in or computed, or fill the rest first with Duplicate";

std::string OperandsText(const Origin& origin) {
  std::vector<std::string> texts;
  for (const double operand : std::span(origin.operands, origin.operand_count))
    texts.push_back(NumberText(operand));
  if (texts.empty()) return "finite values";
  return fmt::format("{}", fmt::join(texts, " and "));
}

std::string NonFiniteFix(const Origin& origin) {
  const std::span operands(origin.operands, origin.operand_count);
  if (std::isnan(origin.result) || std::ranges::count(operands, 0.0) > 0)
    return "keep the operand within the call's domain: add an epsilon, or clamp it";
  if (std::string_view(origin.call.name).starts_with("Exp"))
    return "subtract the maximum before Exp, or clamp its operand";
  return origin.type == Type::kHalf ? "half ends at 65504: compute in float, or scale down first"
                                    : "scale the operands down first";
}

}  // namespace

void Escapes::Add(const Origin& origin, const Store& store, uint64_t address,
                  std::span<const std::byte> bytes) {
  if (reporter_.GlobalIndex(address) < 0) return;  // The padding after an allocation.
  bytes = bytes.first(std::min(bytes.size(), kSampledBytes));
  Escape escape{origin, store, address, {bytes.begin(), bytes.end()}};
  int count = 0;
  for (Escape& old : escapes_) {
    if (!old.origin.IsLike(origin) || ++count < kEscapesPerOrigin) continue;
    old = std::move(escape);
    return;
  }
  escapes_.push_back(std::move(escape));
}

void Escapes::OnRead(uint64_t address, uint64_t bytes) {
  for (Escape& escape : escapes_) {
    if (escape.address - address < bytes) escape.origin.is_certain = false;
  }
}

void Escapes::ReportBranch(const Origin& origin, uint32_t core) {
  const SourceLine where = origin.call.where;
  if (!reporter_.IsFirst(FindingId::kUninitialized, Severity::kWarning, where)) return;
  reporter_.Report(
      FindingId::kUninitialized, Severity::kWarning, where,
      fmt::format("{} hands scalar code an element that nothing has written", origin.call.name),
      kFillFix,
      {fmt::format("on {}; if it decides a branch or an index, a card may go either way",
                   reporter_.launch().NameOf(core))});
}

void Escapes::ReportAll() {
  for (const Escape& escape : escapes_) {
    if (escape.store.is_atomic || std::memcmp(reinterpret_cast<const void*>(escape.address),
                                              escape.bytes.data(), escape.bytes.size()) == 0) {
      Report(escape);
    }
  }
}

void Escapes::Report(const Escape& escape) {
  const Origin& origin = escape.origin;
  const int index = reporter_.GlobalIndex(escape.address);
  const std::string buffer = reporter_.GlobalName(index);
  std::vector notes = {fmt::format("write at {}  {}  from byte {} of {}, {}",
                                   Place(escape.store.call.where), escape.store.call.name,
                                   escape.address - reporter_.launch().buffers[index].address,
                                   buffer, reporter_.launch().NameOf(escape.store.core))};
  const std::string maker =
      fmt::format("{}{}", origin.is_in_library ? "a step of " : "", origin.call.name);
  if (origin.kind == Origin::kNonFinite) {
    return reporter_.Report(
        FindingId::kNonFinite, Severity::kWarning, origin.call.where,
        fmt::format("{} makes {} of {} in {}, and that reaches {}", maker,
                    NumberText(origin.result), OperandsText(origin), Name(origin.type), buffer),
        NonFiniteFix(origin), std::move(notes));
  }
  if (origin.kind == Origin::kSaturated) {
    return reporter_.Report(
        FindingId::kNonFinite, Severity::kWarning, origin.call.where,
        fmt::format("{} makes {} of {}, which {} cannot hold, and that reaches {}", maker,
                    NumberText(origin.result), OperandsText(origin), Name(origin.type), buffer),
        "cast to a wider type; if that is meant, clamp first with Mins and Maxs", std::move(notes));
  }
  const Severity severity =
      origin.is_certain && !escape.store.may_be_padding ? Severity::kError : Severity::kWarning;
  if (origin.kind == Origin::kPadding) {
    notes.insert(notes.begin(), fmt::format("{} at {} fills each row up to a multiple of 32 bytes",
                                            origin.call.name, Place(origin.call.where)));
    return reporter_.Report(FindingId::kUninitialized, severity, origin.decider.where,
                            fmt::format("{} adds up a copy's padding, and the sum reaches {}",
                                        origin.decider.name, buffer),
                            "sum the true length, or set isPad and rightPadding to pad with zeros",
                            std::move(notes));
  }
  reporter_.Report(FindingId::kUninitialized, severity, origin.call.where,
                   fmt::format("{} reads bytes that nothing has written; they {} {} at line {}, "
                               "whose result reaches {}",
                               origin.call.name, origin.role, origin.decider.name,
                               origin.decider.where.line, buffer),
                   kFillFix, std::move(notes));
}

}  // namespace ascsim::dataflow
