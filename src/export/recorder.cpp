#include "export/recorder.h"

namespace ogive::exporter {
namespace {

void NoteBitwise(Recorder& u, std::string_view call, const Vector& to, const Vector& a,
                 const Vector& b, std::string_view comment) {
  const std::string operands =
      fmt::format("BITS({}), BITS({}), BITS({})", u.Use(to), u.Use(a), u.Use(b));
  const char* extent = u.has_registers ? "all" : u.in_half ? "count" : "2 * count";
  u.steps.push_back({fmt::format("{}({}, {})", call, operands, extent), comment});
}

}  // namespace

void SaveSign(Recorder& u, Vector& to, Vector& a) {
  NoteBitwise(u, "Or", to, a, {"sign_mask"}, "// The sign, and all ones.");
}

void RestoreSign(Recorder& u, Vector& saved, Vector& negative) {
  NoteBitwise(u, "And", saved, saved, negative, "// |x|, with that sign.");
}

Vector& Load(Recorder& u, Vector& to, Vector& from) {
  if (!u.has_registers && !u.is_widened) return from;
  if (!u.has_registers) {
    u.Note("Cast", fmt::format("{}, {}, AscendC::RoundMode::CAST_NONE", u.Use(to), from.name), "");
  } else if (u.is_widened) {
    u.steps.push_back({fmt::format("LOAD_WIDENED({}, {} + at)", u.Use(to), from.name), ""});
  } else {
    u.steps.push_back({fmt::format("LoadAlign({}, {} + at)", u.Use(to), from.name), ""});
  }
  return to;
}

void Store(Recorder& u, Vector& to, Vector& from) {
  if (u.has_registers && u.is_widened) {
    u.steps.push_back({fmt::format("STORE_NARROWED({} + at, {})", to.name, from.name), ""});
  } else if (u.has_registers) {
    u.Note("StoreAlign", fmt::format("{} + at, {}", to.name, from.name), "");
  } else if (u.is_widened) {
    u.Note("Cast", fmt::format("{}, {}, AscendC::RoundMode::CAST_RINT", to.name, from.name), "");
  }
}

}  // namespace ogive::exporter
