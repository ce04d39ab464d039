#include "export/export.h"

#include <cxxabi.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>
#include <typeinfo>

#include "ascend/selection.h"
#include "core/names.h"
#include "export/amalgamate.h"
#include "export/embedded.h"

namespace ogive::exporter {
namespace {

using ascend::Architecture;

// How each party spells a type, in the order of ascend::Element.
constexpr struct TypeNames {
  DType dtype;
  const char* element;
  const char* device;
  const char* graph;
} kTypeNames[] = {{DType::kFloat32, "Float32", "float", "DT_FLOAT"},
                  {DType::kFloat16, "Float16", "half", "DT_FLOAT16"},
                  {DType::kBFloat16, "BFloat16", "bfloat16_t", "DT_BF16"}};

constexpr const char* kSecondNames[] = {"kNone", "kBias", "kFactor"};
constexpr const char* kCurveNames[] = {"erf", "gelu", "gelu_tanh"};

// The catalog stays the one place that says which formula serves what.
std::string FormulaName(const ascend::KernelId& id) {
  const char* mangled = nullptr;
  WithOperator(id, [&](auto op) { mangled = typeid(typename decltype(op)::Formula).name(); });
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr), &std::free);
  return Substitute(name.get(), {{"ogive::ascend::", ""}});
}

// "bias-gelu" becomes "BiasGelu".
std::string CamelCase(std::string_view name) {
  std::string result;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name[i] == '-') continue;
    result += i == 0 || name[i - 1] == '-' ? static_cast<char>(std::toupper(name[i])) : name[i];
  }
  return result;
}

class Exporter {
 public:
  explicit Exporter(const Request& request)
      : request_(request), architecture_(ascend::ArchitectureOf(request.chip)) {
    for (const DType dtype : request.dtypes) Select(dtype);
    for (const TypeNames& type : kTypeNames) {
      const auto& asked = request.dtypes;
      if (asked.empty() || std::count(asked.begin(), asked.end(), type.dtype) != 0) {
        kernels_.push_back(Select(type.dtype));
      }
    }
    DescribeOperator();
    Set("operators", EachType("using {element}Operator = Operator<{formula}, Second::{second}, "
                              "Element::k{element}>;"));
  }

  std::vector<File> Direct() {
    Set("sources", Sources({"tiling.h", "coefficients.h", "formulas.h", "operator.h", "plan.h",
                            "tiles.h", "device.h", VectorUnit(), "pipeline.h", "launch.h"}));
    Set("second_parameters", IfSecond("GM_ADDR {name}, const TensorGroupInfo&, "));
    Set("dispatch", EachType("  if (tensor.dtype == {code}) Start<{element}Operator>(launch);"));
    Set("ascsim", Substitute(request_.ascsim, {{"'", R"('\'')"}}));
    return {From("direct", "kernel.asc"),
            From("direct", "main.asc"),
            From("direct", "CMakeLists.txt"),
            From("direct", "README.md"),
            {"run.sh", From("direct", "run.sh").text, true},
            From("direct", "scripts/gen_data.py"),
            From("direct", "scripts/verify_result.py"),
            From("direct", "scripts/raw_files.py"),
            From("direct", "scripts/NAME.py")};
  }

  std::vector<File> Project() {
    Set("tiling_sources", Sources({"tiling.h"}));
    Set("host_sources", Sources({"plan.h"}));
    Set("sources", Sources({"coefficients.h", "formulas.h", "operator.h", "tiles.h", "device.h",
                            VectorUnit(), "pipeline.h"}));
    Set("workloads", EachType("constexpr Workload k{element}Work = {{{workload}}};"));
    Set("workload_cases", EachType("  if (type == ge::{graph}) return &k{element}Work;"));
    Set("operator_cases",
        EachType("template <>\nstruct OperatorFor<{device}> {{\n  using Type = {element}Operator;\n"
                 "  static_assert(OnDevice<Type>::kWorkload.capacity >= k{element}Work.capacity);\n"
                 "}};"));
    Set("key_types", EachType("C_{graph}", ", "));
    Set("graph_types", EachType("ge::{graph}", ", "));
    Set("graph_formats", EachType("ge::FORMAT_ND", ", "));
    Set("second_parameters", IfSecond("GM_ADDR {name}, "));
    Set("second_definition", IfSecond("\n    Describe(this->Input(\"{name}\"));"));
    Set("compute_unit", architecture_ == Architecture::kDav3510 ? "ascend950" : "ascend910b");
    return {From("project", "op_host/NAME.cpp"),
            From("project", "op_host/CMakeLists.txt"),
            From("project", "op_kernel/NAME.cpp"),
            From("project", "op_kernel/NAME_tiling.h"),
            From("project", "op_kernel/tiling_key_NAME.h"),
            From("project", "op_kernel/CMakeLists.txt"),
            From("project", "CMakeLists.txt"),
            From("project", "README.md")};
  }

 private:
  ascend::KernelId Select(DType dtype) const {
    return ascend::SelectKernel(request_.info, request_.curve, dtype, request_.accuracy);
  }

  void Set(std::string_view field, std::string_view value) {
    fields_[fmt::format("@{}@", field)] = value;
  }

  void DescribeOperator() {
    const OperatorInfo& info = request_.info;
    const std::string_view curve = kCurveNames[static_cast<int>(request_.curve)];
    const std::string_view x = info.inputs[0].name;
    const std::string_view second = info.inputs[1].name;
    Set("version", OGIVE_VERSION);
    Set("op", fmt::format("{}{}", info.name, request_.curve != info.curve ? " (tanh form)" : ""));
    Set("name", Substitute(info.name, {{"-", "_"}}));
    Set("Name", CamelCase(info.name));
    Set("x", x);
    Set("y", info.outputs[0].name);
    Set("second_argument", info.input_count == 2 ? second : "nullptr");
    Set("input_names", fmt::format("\"{}\"{}", x, IfSecond(", \"{name}\"")));
    Set("input_list", fmt::format("{}{}", x, IfSecond(", {name}")));
    Set("input_files", fmt::format("{}.npy{}", x, IfSecond(" {name}.npy")));
    Set("definition", info.form == Form::kForward    ? fmt::format("{}({})", curve, x)
                      : info.form == Form::kBias     ? fmt::format("{}({} + {})", curve, x, second)
                      : info.form == Form::kBackward ? fmt::format("{}_slope(x) * dy", curve)
                                                     : fmt::format("{}({}) * up", curve, x));
    Set("dtypes", EachType("{short}", " "));
    Set("first_dtype", Name(kTypeNames[static_cast<int>(kernels_[0].element)].dtype));
    Set("chip", request_.chip);
    Set("architecture", std::to_string(static_cast<int>(architecture_)));
    Set("accuracy", Name(request_.accuracy));
    Set("bound", Bound("\n"));
    Set("bound_comment", Bound("\n// "));
  }

  std::string Bound(std::string_view line_break) const {
    const bool is_fast = request_.accuracy == Accuracy::kFast;
    const Form form = request_.info.form;
    const std::string_view bound = form != Form::kBackward
                                       ? is_fast ? "1e-4 * max(1, |f(x)|)" : "5e-7 * max(1, |f(x)|)"
                                   : is_fast ? "1e-4"
                                             : "1e-6";
    std::vector<std::string> lines = {
        fmt::format("At every finite input, the float32 error is at most {}{}.", bound,
                    form == Form::kForward || form == Form::kBias ? "" : IfSecond(" * |{name}|")),
        fmt::format("Rounding to the result's type adds to that{}.",
                    is_fast ? ", and float16 may reach 1e-3 + 1e-3 * |result|" : "")};
    if (is_fast) lines.emplace_back("Near zero this bounds absolute error, not relative error.");
    return fmt::format("{}", fmt::join(lines, line_break));
  }

  std::string IfSecond(std::string_view pattern) const {
    if (request_.info.input_count < 2) return "";
    return fmt::format(fmt::runtime(pattern), fmt::arg("name", request_.info.inputs[1].name));
  }

  std::string EachType(std::string_view pattern, std::string_view separator = "\n") const {
    std::vector<std::string> items;
    for (const ascend::KernelId& id : kernels_) {
      const TypeNames& type = kTypeNames[static_cast<int>(id.element)];
      const char* second = kSecondNames[static_cast<int>(id.second)];
      const ascend::Workload work = WorkloadOf(id, architecture_);
      const std::string workload = fmt::format(
          "Architecture::kDav{}, Second::{}, {}, {}, {}, {}", static_cast<int>(architecture_),
          second, work.element_bytes, work.capacity, work.tile_cycles, work.cycles_per_k);
      items.push_back(fmt::format(
          fmt::runtime(pattern), fmt::arg("element", type.element), fmt::arg("device", type.device),
          fmt::arg("graph", type.graph), fmt::arg("short", Name(type.dtype)),
          fmt::arg("code", static_cast<int>(id.element)), fmt::arg("formula", FormulaName(id)),
          fmt::arg("second", second), fmt::arg("workload", workload)));
    }
    return fmt::format("{}", fmt::join(items, separator));
  }

  std::string_view VectorUnit() const {
    return architecture_ == Architecture::kDav3510 ? "regbase.h" : "membase.h";
  }

  std::string Sources(const std::vector<std::string_view>& headers) const {
    return Amalgamate(headers, architecture_, fields_.at("@operators@"));
  }

  File From(std::string_view form, std::string_view path) const {
    const std::string source = fmt::format("export/templates/{}/{}.in", form, path);
    return {Substitute(path, {{"NAME", fields_.at("@name@")}}),
            Substitute(EmbeddedFile(source), fields_)};
  }

  const Request& request_;
  Architecture architecture_;
  std::vector<ascend::KernelId> kernels_;
  Fields fields_;
};

}  // namespace

std::vector<File> DirectForm(const Request& request) { return Exporter(request).Direct(); }

std::vector<File> ProjectForm(const Request& request) { return Exporter(request).Project(); }

}  // namespace ogive::exporter
