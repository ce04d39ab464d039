#include "export/export.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <span>
#include <stdexcept>

#include "ascend/selection.h"
#include "core/names.h"
#include "export/embedded.h"
#include "export/listing.h"
#include "export/sources.h"
#include "export/specialise.h"

namespace ogive::exporter {
namespace {

using ascend::Architecture;

constexpr DType kTypes[] = {DType::kFloat32, DType::kFloat16, DType::kBFloat16};

// "bias-gelu" becomes "BiasGelu".
std::string CamelCase(std::string_view name) {
  std::string result;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name[i] == '-') continue;
    result += i == 0 || name[i - 1] == '-' ? static_cast<char>(std::toupper(name[i])) : name[i];
  }
  return result;
}

// `pattern` for each operand, with its name in place of {0} and its index in place of {1}.
std::string EachOperand(std::span<const OperandInfo> operands, std::string_view pattern,
                        std::string_view separator = ", ") {
  std::vector<std::string> items;
  for (const OperandInfo& operand : operands) {
    items.push_back(fmt::format(fmt::runtime(pattern), operand.name, items.size()));
  }
  return fmt::format("{}", fmt::join(items, separator));
}

// Each result as a Python expression. `f` is the curve.
std::vector<std::string> Definitions(Form form, std::string_view f) {
  switch (form) {
    case Form::kForward:
      return {fmt::format("{}(x)", f)};
    case Form::kBackward:
      return {fmt::format("{}_slope(x) * dy", f)};
    case Form::kBias:
      return {fmt::format("{}(x + bias)", f)};
    case Form::kGate:
      return {fmt::format("{}(gate) * up", f)};
    case Form::kGateBackward:
      return {fmt::format("{}_slope(gate) * up * dy", f), fmt::format("{}(gate) * dy", f)};
    case Form::kBiasBackward:
    case Form::kLinear:
      break;
  }
  throw std::logic_error("this form has no export");
}

// The functions in references.py that `expressions` calls.
std::string References(const std::string& expressions) {
  const std::string_view all = EmbeddedFile("export/templates/direct/references.py.in");
  std::string text;
  for (std::size_t at = all.find("def "); at != all.npos; at = all.find("def ", at + 1)) {
    const std::string_view function = all.substr(at, all.find("\n\n", at) - at);
    const std::string call(function.substr(3, function.find('(') - 2));
    if (expressions.find(call) != std::string::npos)
      text += fmt::format("{}\n\n\n", function.substr(0, function.find_last_not_of('\n') + 1));
  }
  return text;
}

// In the order of the members that an export keeps.
std::string Initialiser(const ascend::Workload& work) {
  std::string text = fmt::format("{}, {}, {}, {}, {}", work.element_bytes, work.sources,
                                 work.results, work.capacity, work.group_bits);
  for (const float cost :
       {work.group_cost, work.head_start, work.tile, work.copy, work.compute, work.l2_rate}) {
    text += ", " + FloatLiteral(cost);
  }
  if (work.hbm_rate != 0) text += ", " + FloatLiteral(work.hbm_rate);
  return text;
}

class Exporter {
 public:
  explicit Exporter(const Request& request)
      : request_(request),
        architecture_(ascend::ArchitectureOf(request.chip)),
        inputs_(request.info.inputs.data(), request.info.input_count),
        outputs_(request.info.outputs.data(), request.info.output_count) {
    for (const DType dtype : request.dtypes) Select(dtype);
    for (const DType dtype : kTypes) {
      if (request.dtypes.empty() || std::ranges::count(request.dtypes, dtype) != 0) {
        dtypes_.push_back(dtype);
        kernels_.push_back(Select(dtype));
      }
    }
    DescribeOperator();
    Set("operators", ListOperators(kernels_, architecture_));
    Set("vendor_names", Declarations("tensors.h"));
    Set("tiling", Section("tiling.h"));
    Set("tiles", Declarations("tiles.h"));
    Set("pipeline", Section("pipeline.h"));
    Set("planner", Section("plan.h"));
    Set("workloads", EachType("constexpr Workload k{element}Work = {{{workload}}};"));
    Set("arguments", EachOperand(inputs_, "{0}") + ", " + EachOperand(outputs_, "{0}"));
  }

  std::vector<File> Direct() {
    const char* unread = ", GM_ADDR {0}, const TensorGroupInfo&";
    Set("other_parameters",
        EachOperand(inputs_.subspan(1), unread, "") + EachOperand(outputs_, unread, ""));
    Set("launch", Section("launch.h"));
    Set("l2_mib", std::to_string(ascend::CostsOf(architecture_).l2_bytes >> 20));
    Set("dispatch", EachType("  if (tensor.dtype == {code}) Launch<{element}Operator>(" +
                             fields_.at("@arguments@") + ", plan(k{element}Work), stream);"));
    Set("ascsim", Substitute(request_.ascsim, {{"'", R"('\'')"}}));
    File kernel = From("direct", "kernel.asc");
    Specialise({&kernel.text}, SpecialisationFor("run_kernel"));
    return {kernel,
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
    Set("parameters",
        EachOperand(inputs_, "GM_ADDR {0}") + ", " + EachOperand(outputs_, "GM_ADDR {0}"));
    Set("workload_cases", EachType("  if (type == ge::{graph}) return &k{element}Work;"));
    Set("operator_cases",
        EachType("template <>\nstruct OperatorFor<{device}> : {element}Operator {{}};"));
    Set("key_types", EachType("C_{graph}", ", "));
    Set("graph_types", EachType("ge::{graph}", ", "));
    Set("graph_formats", EachType("ge::FORMAT_ND", ", "));
    Set("operand_definitions",
        EachOperand(inputs_, "    Describe(this->Input(\"{0}\"));\n", "") +
            EachOperand(outputs_, "    Describe(this->Output(\"{0}\"));", "\n"));
    Set("output_shapes",
        EachOperand(outputs_, "  *context->GetOutputShape({1}) = *context->GetInputShape(0);",
                    "\n"));
    Set("output_types",
        EachOperand(outputs_, "  context->SetOutputDataType({1}, context->GetInputDataType(0));",
                    "\n"));
    Set("compute_unit", architecture_ == Architecture::kDav3510 ? "ascend950" : "ascend910b");
    File host = From("project", "op_host/NAME.cpp");
    File kernel = From("project", "op_kernel/NAME.cpp");
    File tiling = From("project", "op_kernel/NAME_tiling.h");
    Specialise({&host.text, &kernel.text, &tiling.text}, SpecialisationFor(fields_.at("@name@")));
    return {host,
            From("project", "op_host/CMakeLists.txt"),
            kernel,
            tiling,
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

  Specialisation SpecialisationFor(const std::string& entry) const {
    const bool is_950 = architecture_ == Architecture::kDav3510;
    Specialisation how = {{{"work.hbm_rate != 0", is_950}}, {}, entry};
    WithOperator(kernels_.front(), [&]<class Op>(Op) {
      how.conditions.insert({{"Op::kHasSecond", Op::kHasSecond},
                             {"Op::kHasFactor", Op::kHasFactor},
                             {"Op::kHasBias", Op::kHasBias},
                             {"Op::kHasTwoResults", Op::kHasTwoResults},
                             {"Op::kFillsSignMask", Op::kCopiesSign && !is_950}});
    });
    const bool has_bias = how.conditions.at("Op::kHasBias");
    how.conditions["work.has_bias"] = has_bias;
    how.conditions["!Op::kHasBias"] = false;  // What it guards is absent without a bias.
    if (!has_bias) {
      how.conditions["tiling.cuts_rows != 0"] = false;
      how.absent.insert("columns");
    }
    const bool has_float32 = dtypes_.front() == DType::kFloat32;
    if (!has_float32 || dtypes_.size() == 1) {
      how.conditions["sizeof(typename Op::Stored) == 2"] = !has_float32;
    }
    if (inputs_.size() < 2) how.absent.insert("second");
    if (outputs_.size() < 2) how.absent.insert({"third", "second_y", "second_result"});
    return how;
  }

  void DescribeOperator() {
    const OperatorInfo& info = request_.info;
    const std::string curve = Substitute(Describe(request_.curve).name, {{"-", "_"}});
    const std::vector<std::string> definitions = Definitions(info.form, curve);
    std::string equations;
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      equations += fmt::format("{}{} = {}", i == 0 ? "" : "; ", outputs_[i].name, definitions[i]);
    }
    Set("version", OGIVE_VERSION);
    Set("op", fmt::format("{}{}", info.name, request_.curve != info.curve ? " (tanh form)" : ""));
    Set("name", Substitute(info.name, {{"-", "_"}}));
    Set("Name", CamelCase(info.name));
    Set("x", inputs_[0].name);
    Set("input_names", EachOperand(inputs_, "\"{0}\""));
    Set("output_names", EachOperand(outputs_, "\"{0}\""));
    Set("input_parameters", EachOperand(inputs_, "{0}: float"));
    Set("input_files", EachOperand(inputs_, "{0}.npy", " "));
    Set("output_files", EachOperand(outputs_, "{0}.npy", " "));
    Set("equations", equations);
    Set("definitions", fmt::format("{}", fmt::join(definitions, ", ")));
    Set("references", References(equations));
    Set("dtypes", EachType("{short}", " "));
    Set("first_dtype", Name(dtypes_.front()));
    Set("chip", request_.chip);
    Set("architecture", std::to_string(static_cast<int>(architecture_)));
    Set("releases", architecture_ == Architecture::kDav3510 ? "9.0 to 9.2" : "8.5 to 9.2");
    Set("accuracy", Name(request_.accuracy));
    Set("bound", Bound("\n"));
    Set("bound_comment", Bound("\n// "));
  }

  std::string Bound(std::string_view line_break) const {
    const bool is_fast = request_.accuracy == Accuracy::kFast;
    const Form form = request_.info.form;
    const std::string value = is_fast ? "1e-4 * max(1, |f(x)|)" : "5e-7 * max(1, |f(x)|)";
    const std::string slope = is_fast ? "1e-4" : "1e-6";
    const std::string bound = form == Form::kGateBackward
                                  ? fmt::format("{} * |up * dy| in dgate,{}and {} * |dy| in dup",
                                                slope, line_break, value)
                              : form == Form::kBackward ? slope + " * |dy|"
                              : form == Form::kGate     ? value + " * |up|"
                                                        : value;
    std::vector<std::string> lines = {
        fmt::format("At every finite input, the float32 error is at most {}.", bound),
        fmt::format("Rounding to the result's type adds to that{}.",
                    is_fast ? ", and float16 may reach 1e-3 + 1e-3 * |result|" : "")};
    if (is_fast) lines.emplace_back("Near zero this bounds absolute error, not relative error.");
    return fmt::format("{}", fmt::join(lines, line_break));
  }

  std::string EachType(std::string_view pattern, std::string_view separator = "\n") const {
    std::vector<std::string> items;
    for (std::size_t i = 0; i < kernels_.size(); ++i) {
      const TypeNames type = NamesOf(kernels_[i].element);
      items.push_back(
          fmt::format(fmt::runtime(pattern), fmt::arg("element", type.element),
                      fmt::arg("device", type.device), fmt::arg("graph", type.graph),
                      fmt::arg("short", Name(dtypes_[i])), fmt::arg("code", type.contest_code),
                      fmt::arg("workload", Initialiser(WorkloadOf(kernels_[i], architecture_)))));
    }
    return fmt::format("{}", fmt::join(items, separator));
  }

  File From(std::string_view form, std::string_view path) const {
    const std::string source = fmt::format("export/templates/{}/{}.in", form, path);
    return {Substitute(path, {{"NAME", fields_.at("@name@")}}),
            Substitute(EmbeddedFile(source), fields_)};
  }

  const Request& request_;
  Architecture architecture_;
  std::span<const OperandInfo> inputs_, outputs_;
  std::vector<DType> dtypes_;
  std::vector<ascend::KernelId> kernels_;  // One for each of dtypes_.
  Fields fields_;
};

}  // namespace

std::vector<File> DirectForm(const Request& request) { return Exporter(request).Direct(); }

std::vector<File> ProjectForm(const Request& request) { return Exporter(request).Project(); }

}  // namespace ogive::exporter
