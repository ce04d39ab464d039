#include "export/listing.h"

#include <cxxabi.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <typeinfo>

#include "export/embedded.h"
#include "export/recorder.h"
#include "export/sources.h"
#include "export/specialise.h"

namespace ogive::exporter {
namespace {

using ascend::Architecture;
using ascend::Element;

using Addresses = std::vector<std::pair<std::string, uint32_t>>;

// What running one kernel's steps has shown.
struct Listing {
  Element element;
  std::string formula;  // Its struct's name.
  Recorder recorded;
  std::vector<std::string> operands;  // As Compute calls them.
  Addresses layout;                   // The constants that the pipeline reads.
  Addresses scratch;                  // The 910B's buffers for vectors.
};

// "ogive::ascend::GeluFromTail<...>" becomes "GeluFromTail".
std::string PlainName(const std::type_info& type) {
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), &std::free);
  std::string name = demangled.get();
  name = name.substr(0, name.find('<'));
  return name.substr(name.rfind(':') + 1);
}

template <class Op, Architecture kArchitecture>
Listing List() {
  using Buffers = ascend::BuffersOf<Op, kArchitecture>;
  constexpr bool kHasRegisters = kArchitecture == Architecture::kDav3510;
  constexpr bool kIsInPlace = !kHasRegisters && !Op::kIsWidened;
  const Vector source{kIsInPlace ? "x" : "source"};
  const Vector result{kIsInPlace ? "y" : "result"};
  const Vector second_result{kIsInPlace ? "t" : "second_result"};
  std::vector<std::string> names = {source.name};
  if (Op::kHasSecond) names.emplace_back("second");
  if (Op::kHasTwoResults) names.emplace_back("third");
  names.push_back(result.name);
  if (Op::kHasTwoResults) names.push_back(second_result.name);
  VectorUnit<kHasRegisters> u{{kHasRegisters, Op::Formula::kNeeds.in_half, Op::kIsWidened}};
  ascend::ApplyOperator<Op>(u, source, Vector{"second"}, Vector{"third"}, result, second_result);
  return {Op::kElement,
          PlainName(typeid(typename Op::Formula)),
          u,
          names,
          {{"kCapacity", Buffers::kCapacity},
           {"kSlotBytes", Buffers::kSlotBytes},
           {"kResultAt", Buffers::Result::kAddress},
           {"kSecondAt", Buffers::Second::kAddress},
           {"kThirdAt", Buffers::Third::kAddress},
           {"kSecondResultAt", Buffers::SecondResult::kAddress},
           {"kSignMaskAt", Buffers::SignMask::kAddress}},
          {{"x", Buffers::X::kAddress},
           {"y", Buffers::Y::kAddress},
           {"t", Buffers::T::kAddress},
           {"square", Buffers::Square::kAddress},
           {"spare", Buffers::Spare::kAddress},
           {"sign_mask", Buffers::SignMask::kAddress}}};
}

Listing List(const ascend::KernelId& id, Architecture architecture) {
  Listing listing{};
  WithOperator(id, [&]<class Op>(Op) {
    listing = architecture == Architecture::kDav3510 ? List<Op, Architecture::kDav3510>()
                                                     : List<Op, Architecture::kDav2201>();
  });
  return listing;
}

const char* ComputedType(const Listing& listing) {
  return listing.recorded.in_half ? "half" : "float";
}

std::string StepLines(const Listing& listing, int indent) {
  std::string text;
  for (const auto& [call, comment] : listing.recorded.steps) {
    const bool is_macro = call.starts_with("LOAD_") || call.starts_with("STORE_");
    const char* prefix = listing.recorded.has_registers && !is_macro ? "Reg::" : "";
    text += fmt::format("{:{}}VECTOR_STEP({}{});{}{}\n", "", indent, prefix, call,
                        comment.empty() ? "" : "  ", comment);
  }
  return text;
}

std::string Each(std::string_view pattern, const std::vector<std::string>& names,
                 std::string_view separator) {
  std::vector<std::string> items;
  for (const std::string& name : names) items.push_back(fmt::format(fmt::runtime(pattern), name));
  return fmt::format("{}", fmt::join(items, separator));
}

// A buffer of no bytes is at address 0, where only the first slot's source really is.
Addresses Present(Addresses addresses) {
  std::erase_if(addresses, [](const auto& named) { return named.second == 0; });
  return addresses;
}

std::string ScratchBuffers(const Listing& listing) {
  std::string text;
  for (const auto& [name, address] : Present(listing.scratch)) {
    text += fmt::format("    const LocalTensor<{}> {}(TPosition::VECCALC, {}, kCapacity);\n",
                        ComputedType(listing), name,
                        name == "sign_mask" ? "kSignMaskAt" : std::to_string(address));
  }
  return text;
}

std::string Registers(const Listing& listing, const std::vector<std::string>& vectors) {
  const char* type = ComputedType(listing);
  std::string text;
  for (const std::string& name : vectors) {
    text += fmt::format("    Reg::RegTensor<{0}> {1}0, {1}1, {1}2, {1}3;\n", type, name);
  }
  for (const auto& [name, value] : listing.recorded.constants) {
    text += fmt::format("    Reg::RegTensor<{0}> {1};\n    Reg::Duplicate({1}, {2});\n", type, name,
                        value);
  }
  return text;
}

// `vectors` are the register groups that any of the export's operators uses.
std::string OperatorStruct(const Listing& listing, std::string_view name, std::string_view stored,
                           const std::vector<std::string>& vectors) {
  const Recorder& recorded = listing.recorded;
  std::string layout;
  for (const auto& [constant, value] : Present(listing.layout)) {
    layout += fmt::format("  static constexpr uint32_t {} = {};\n", constant, value);
  }
  const std::string text = Substitute(
      EmbeddedFile(recorded.has_registers ? "export/templates/operator/regbase.h.in"
                                          : "export/templates/operator/membase.h.in"),
      {{"@name@", std::string(name)},
       {"@stored@", std::string(stored)},
       {"@computed@", ComputedType(listing)},
       {"@layout@\n", layout},
       {"@tensors@", Each(fmt::format("LocalTensor<{}> {{}}", stored), listing.operands, ", ")},
       {"@pointers@", Each(fmt::format("__ubuf__ {}* {{}}", stored), listing.operands, ", ")},
       {"@addresses@",
        Each(fmt::format("(__ubuf__ {}*){{}}.GetPhyAddr()", stored), listing.operands, ", ")},
       {"@scratch@\n", ScratchBuffers(listing)},
       {"@registers@\n", Registers(listing, vectors)},
       {"@lanes@", recorded.in_half ? "128" : "64"},
       {"@bits@", recorded.in_half ? "int16_t" : "int32_t"},
       {"@ones@", recorded.in_half ? "0x7fff" : "0x7fffffff"},
       {"@steps@\n", StepLines(listing, recorded.has_registers ? 6 : 4)}});
  return Fold(text, {{"Op::kIsWidened", recorded.is_widened},
                     {"Op::kCopiesSign", recorded.used.contains("sign_mask")}});
}

}  // namespace

std::string FloatLiteral(float value) {
  const std::string digits = fmt::format("{}", value);
  return digits + (digits.find_first_of(".e") == digits.npos ? ".0f" : "f");
}

TypeNames NamesOf(Element element) {
  switch (element) {
    case Element::kFloat32:
      return {"Float32", "float", "DT_FLOAT", 0};
    case Element::kFloat16:
      return {"Float16", "half", "DT_FLOAT16", 1};
    case Element::kBFloat16:
      return {"BFloat16", "bfloat16_t", "DT_BF16", 2};
  }
  throw std::logic_error("unknown element type");
}

std::string ListOperators(const std::vector<ascend::KernelId>& kernels, Architecture architecture) {
  std::vector<Listing> listings;
  std::vector<std::string> vectors;
  for (const ascend::KernelId& id : kernels) listings.push_back(List(id, architecture));
  for (const char* name : {"x", "y", "t", "square", "spare"}) {
    const auto uses_it = [&](const Listing& each) { return each.recorded.used.contains(name); };
    if (std::ranges::any_of(listings, uses_it)) vectors.emplace_back(name);
  }

  std::string text = Substitute(EmbeddedFile(architecture == Architecture::kDav3510
                                                 ? "export/templates/operator/regbase_steps.h.in"
                                                 : "export/templates/operator/membase_steps.h.in"),
                                {{"@names@", Each("&{0} = {0}##i", vectors, ", ")}});
  // The two 16-bit types share their steps where both compute in float32.
  const auto is_widened = [](const Listing& each) { return each.recorded.is_widened; };
  const bool shares = std::ranges::count_if(listings, is_widened) == 2;
  std::string explained;
  for (const Listing& listing : listings) {
    const TypeNames type = NamesOf(listing.element);
    const std::string name = fmt::format("{}Operator", type.element);
    text += "\n";
    if (listing.formula != explained) text += CommentOnFormula(listing.formula);
    explained = listing.formula;
    if (!shares || !is_widened(listing)) {
      text += OperatorStruct(listing, name, type.device, vectors);
      continue;
    }
    if (listing.element == Element::kFloat16) {
      text +=
          "template <class T>\n" + OperatorStruct(listing, "WidenedOperator", "T", vectors) + "\n";
    }
    text += fmt::format("struct {} : WidenedOperator<{}> {{}};\n", name, type.device);
  }
  return text;
}

}  // namespace ogive::exporter
