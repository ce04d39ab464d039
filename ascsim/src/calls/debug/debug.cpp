#include "ascsim/membase/debug.h"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>

#include "ascsim/membase/system.h"
#include "calls/common/memory_rules.h"

namespace ascsim {
namespace {

// `flags` is what stood between the % and the conversion, without any length.
std::string FormatArgument(const std::string& flags, char conversion, const Printable& argument) {
  const auto print = [&](const char* length, auto value) {
    const std::string format = "%" + flags + length + conversion;
    std::string text(std::max(std::snprintf(nullptr, 0, format.c_str(), value), 0), '\0');
    std::snprintf(text.data(), text.size() + 1, format.c_str(), value);
    return text;
  };
  switch (conversion) {
    case 'd':
    case 'i':
      return print("ll", static_cast<long long>(argument.whole));
    case 'u':
    case 'x':
    case 'X':
    case 'o':
      return print("ll",
                   static_cast<unsigned long long>(argument.whole & LowBits(8 * argument.bytes)));
    case 'c':
      return print("", static_cast<int>(argument.whole));
    case 'p':
      return print("", reinterpret_cast<const void*>(argument.whole));
    case 's':
      return print("", argument.is_pointer && argument.whole != 0
                           ? reinterpret_cast<const char*>(argument.whole)
                           : "(not a string)");
    default:
      return print("", argument.real);
  }
}

std::string FormatMessage(Message message) {
  std::string text;
  size_t used = 0;
  for (const char* at = message.format; *at != '\0'; ++at) {
    if (*at != '%' || at[1] == '%') {
      text += *at;
      if (*at == '%') ++at;
      continue;
    }
    const std::string flags(at + 1, std::strspn(at + 1, "-+ #0123456789."));
    const char* conversion = at + 1 + flags.size();
    conversion += std::strspn(conversion, "hlLjzt");
    if (*conversion == '\0' || std::strchr("diuxXocpsfFeEgGaA", *conversion) == nullptr ||
        used == message.count) {
      text += '%';
      continue;
    }
    text += FormatArgument(flags, *conversion, message.arguments[used++]);
    at = conversion;
  }
  return text;
}

std::string FormatElement(Type type, const std::byte* element) {
  if (IsFloating(type)) {
    float value = 0;
    if (type == Type::kFloat) {
      std::memcpy(&value, element, sizeof value);
    } else {
      Convert(Type::kFloat, type, AscendC::RoundMode::CAST_NONE, false, &value, element, 1);
    }
    return fmt::format("{:.6f}", value);
  }
  int64_t value = 0;
  Convert(Type::kInt64, type, AscendC::RoundMode::CAST_NONE, false, &value, element, 1);
  return type == Type::kUint64 ? fmt::format("{}", static_cast<uint64_t>(value))
                               : fmt::format("{}", value);
}

void PrintTensor(Core& core, Call call, const std::byte* data, const Access& access, Type type,
                 uint32_t label, const AscendC::ShapeInfo* shape, const char* position) {
  constexpr std::string_view kDumpNames[] = {"int8",    "uint8",    "int16",  "uint16",
                                             "int32",   "uint32",   "int64",  "uint64",
                                             "float16", "bfloat16", "float32"};
  if (type == Type::kOther) NotModelled({"DumpTensor of this type", call.where});
  core.RequireValues(call.name, call.where);
  const uint64_t count = access.run_bytes / SizeOf(type);
  const uint64_t row =
      shape != nullptr && shape->shapeDim > 1 ? shape->shape[shape->shapeDim - 1] : 0;
  std::string text = fmt::format(
      "DumpTensor: desc={}, addr={:#x}, data_type={}, position={}, dump_size={}\n{}", label,
      access.address, kDumpNames[static_cast<int>(type)], position, count, row > 0 ? "[[" : "[");
  for (uint64_t i = 0; i < count; ++i) {
    if (i > 0) text += row > 0 && i % row == 0 ? "],\n[" : ", ";
    text += FormatElement(type, data + i * SizeOf(type));
  }
  text += row > 0 ? "]]\n" : "]\n";
  std::fputs(text.c_str(), stdout);
}

}  // namespace

int Print(Message message, bool prints_in_kernels) {
  std::string text = FormatMessage(message);
  if (Core* core = Core::CurrentOrNull()) {
    if (!prints_in_kernels || text.empty()) return 0;
    if (std::exchange(core->registers().starts_line, text.back() == '\n')) {
      text.insert(0, fmt::format("[{} Block {}/{}] ", core->is_cube() ? "AIC" : "AIV",
                                 AscendC::GetBlockIdx(),
                                 AscendC::GetBlockNum() * AscendC::GetSubBlockNum()));
    }
  }
  return static_cast<int>(std::fwrite(text.data(), 1, text.size(), stdout));
}

void FailAssertion(SourceLine where, const char* condition, Message message) {
  std::string text = fmt::format("assertion failed: {}", condition);
  std::string detail = FormatMessage(message);
  while (detail.ends_with('\n')) detail.pop_back();
  if (!detail.empty()) text += ": " + detail;
  if (const Core* core = Core::CurrentOrNull()) {
    Fail(FindingId::kAssertion, where, text, {},
         {fmt::format("in kernel {}, {}", core->launch().kernel, core->name())});
  }
  std::fprintf(stderr, "%s:%d: %s\n", where.file, where.line, text.c_str());
  std::abort();
}

void Dump(Call call, const LocalView& view, Type type, uint32_t label, uint32_t count,
          const AscendC::ShapeInfo* shape) {
  Core& core = Core::Current();
  const Space space = SpaceOf(view.position);
  if (space != Space::kUnified && !core.Runs(call, Unit::kCube)) return;
  const Access access = DenseAccess("the tensor", false, view.address, count * SizeOf(type), space);
  RequireAligned(core, call, access.operand, view, 1);
  RequireInBuffer(core, call, access, view);
  PrintTensor(core, call, core.Memory(space) + view.address, access, type, label, shape,
              space == Space::kUnified ? "UB" : NameOf(space));
}

void Dump(Call call, const GlobalView& view, Type type, uint32_t label, uint32_t count,
          const AscendC::ShapeInfo* shape) {
  Core& core = Core::Current();
  Access access =
      DenseAccess("the tensor", false, view.address, count * SizeOf(type), Space::kGlobal);
  RequireInAllocation(core, call, access, view);
  PrintTensor(core, call, reinterpret_cast<const std::byte*>(view.address), access, type, label,
              shape, "GM");
}

void Dump(Call call, const void* data, Type type, uint32_t label, uint32_t count) {
  const Core& core = Core::Current();
  const uint64_t offset = core.UnifiedOffset(data);
  const uint32_t size = core.chip().unified_bytes;
  if (offset >= size) {
    return Dump(call, GlobalView{data, reinterpret_cast<uintptr_t>(data)}, type, label, count,
                nullptr);
  }
  const auto address = static_cast<uint32_t>(offset);
  Dump(call, LocalView{address, size - address, size}, type, label, count, nullptr);
}

void DumpRegister(Call call, const void* data, Type type, uint32_t label, uint32_t count) {
  const uint64_t bytes = std::min<uint64_t>(count * SizeOf(type), kRepeatBytes);
  PrintTensor(Core::Current(), call, static_cast<const std::byte*>(data),
              DenseAccess("the register", false, 0, bytes), type, label, nullptr, "REG");
}

}  // namespace ascsim
