#include "package/package.h"

#include <cxxabi.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <deque>
#include <future>
#include <memory>
#include <set>
#include <stdexcept>

#include "host/ophost/data_types.h"
#include "package/generated_api.h"
#include "package/written_api.h"
#include "system/errors.h"
#include "system/files.h"
#include "toolchain/op_builder.h"
#include "toolchain/project_layout.h"
#include "toolchain/tokens.h"

namespace ascsim::package {
namespace {

using toolchain::CompileResult;
using toolchain::OpBuilder;
using Flags = std::vector<std::string>;

Flags Joined(std::initializer_list<Flags> parts) {
  Flags all;
  for (const Flags& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

// The names in OP_ADD. A project with one operator needs none, and may hide it in a macro.
std::vector<std::string> OperatorsOf(const std::string& project) {
  std::set<std::string> names;
  for (const std::string& path : toolchain::ListCode(project + "/op_host")) {
    const std::string text = ReadFile(path);
    const std::vector<toolchain::Token> tokens = toolchain::Tokenize(text);
    for (size_t at = 0; at + 2 < tokens.size(); ++at) {
      if (tokens[at].Is("OP_ADD") && tokens[at + 1].Is("(")) names.emplace(tokens[at + 2].text);
    }
  }
  return names.size() > 1 ? std::vector(names.begin(), names.end()) : std::vector<std::string>{""};
}

std::string VariantText(const op::Declaration& declaration, size_t variant) {
  const auto list = [&](const std::vector<op::Parameter>& parameters) {
    std::vector<std::string_view> names;
    for (const op::Parameter& each : parameters)
      names.push_back(op::CommonName(each.types[variant]));
    return fmt::to_string(fmt::join(names, ", "));
  };
  return list(declaration.inputs) + " -> " + list(declaration.outputs);
}

std::string Demangled(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  const std::string whole = text ? text.get() : symbol;
  return whole.substr(0, whole.find('('));
}

// The toolkit's operators that the linker has missed, as functions that say so when they are
// called.
std::string StandInsFor(const std::string& diagnostics) {
  constexpr const char* kSymbolLetters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  constexpr std::string_view kStart = "undefined reference to `_ZN4l0op";
  std::set<std::string> symbols;
  for (size_t at = 0; (at = diagnostics.find(kStart, at)) != std::string::npos;) {
    at += kStart.find('`') + 1;
    symbols.insert(diagnostics.substr(at, diagnostics.find_first_not_of(kSymbolLetters, at) - at));
  }
  std::string text;
  for (const std::string& symbol : symbols) {
    text += fmt::format("extern \"C\" void {}() {{ EndAsNotModelled(\"the toolkit's {}\"); }}\n",
                        symbol, Demangled(symbol));
  }
  return text;
}

class Packager {
 public:
  explicit Packager(const Request& request)
      : request_(request), written_(AbsolutePath(request.project)) {}

  Package Build() {
    const OpBuilder is_project(request_.project);
    const std::vector<std::string> names = request_.operators.empty()
                                               ? OperatorsOf(AbsolutePath(request_.project))
                                               : request_.operators;
    for (const std::string& name : std::set(names.begin(), names.end())) {
      if (AddOperator(name)) continue;
      if (package_.result.status != kExitNotModelled || !request_.operators.empty() ||
          names.size() == 1) {
        return package_;
      }
      left_out_ = fmt::format("{} is left out: {}", name, package_.result.Findings().at(0).message);
      package_.notes.push_back(left_out_);
      package_.result = {};
    }
    RequireKernels();
    CopyWrittenHeaders();
    if (CompileWrittenApi() && BuildKernels()) Link();
    return package_;
  }

 private:
  struct Kernel {
    const OpBuilder* builder;
    Architecture architecture;
    size_t variant;
    std::string library;
    CompileResult result = {};
  };

  bool Take(const CompileResult& result) {
    package_.result.Add(result);
    return result.status == kExitFine;
  }

  const OpBuilder* BuildHost(const std::string& name, std::optional<Architecture> architecture) {
    OpBuilder& builder =
        builders_.emplace_back(request_.project, request_.compiler_flags, Limits{}, name);
    return Take(builder.BuildHost(architecture)) ? &builder : nullptr;
  }

  bool AddOperator(const std::string& name) {
    const OpBuilder* builder = BuildHost(name, request_.architecture);
    if (builder == nullptr) return false;
    const op::Declaration& declaration = builder->declaration();
    std::vector<Architecture> architectures = ArchitecturesOf(declaration);
    if (!architectures.empty()) AddInterface(declaration);
    for (const Architecture architecture : architectures) {
      // The host side may differ from chip to chip.
      if (architecture != architectures.front()) builder = BuildHost(name, architecture);
      if (builder == nullptr) return false;
      AddKernels(*builder, architecture);
    }
    return true;
  }

  std::vector<Architecture> ArchitecturesOf(const op::Declaration& declaration) {
    const std::string declared = fmt::format(
        "{} is declared for {}", declaration.name,
        declaration.chips.empty() ? "no chip" : fmt::to_string(fmt::join(declaration.chips, ", ")));
    if (const std::optional<Architecture> asked = request_.architecture) {
      if (!toolchain::Declares(declaration, *asked)) {
        package_.notes.push_back(fmt::format("{}, and is built for dav-{} as you asked", declared,
                                             static_cast<int>(*asked)));
      }
      return {*asked};
    }
    if (toolchain::DeclaresOnly310B(declaration)) {
      package_.notes.push_back(declared +
                               "; it runs on a dav-2201 core, whose times are not its own");
      return {Architecture::kDav2201};
    }
    std::vector<Architecture> found;
    for (const Architecture each : {Architecture::kDav2201, Architecture::kDav3510}) {
      if (toolchain::Declares(declaration, each)) found.push_back(each);
    }
    if (found.empty()) {
      left_out_ = declared + ", which is not modelled; --chip builds it for another";
      package_.notes.push_back(left_out_);
    }
    return found;
  }

  void AddInterface(const op::Declaration& declaration) {
    const auto is_written = [&](const std::string& path) {
      return fs::path(path).filename() == HeaderNameOf(declaration.name, "aclnn");
    };
    const std::string first_call = declaration.name + "GetWorkspaceSize";
    const bool is_inner = written_.Mentions("aclnnInner" + first_call);
    if (!is_inner && (written_.Mentions("aclnn" + first_call) ||
                      std::ranges::any_of(written_.public_headers(), is_written))) {
      return;
    }
    const GeneratedApi api = GenerateApi(declaration, is_inner ? "aclnnInner" : "aclnn");
    AddHeader(api.header_name, api.header);
    glue_ += api.definitions;
  }

  // Programs in the vendor's repositories use either name.
  void AddHeader(const std::string& name, const std::string& text) {
    package_.headers[name] = text;
    package_.headers["aclnnop/" + name] = fmt::format("{}#include \"../{}\"\n", kHeaderMark, name);
  }

  void CopyWrittenHeaders() {
    if (written_.sources().empty()) return;
    for (const std::string& path : written_.public_headers()) {
      std::string text = ReadSource(path);
      if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
      AddHeader(fs::path(path).filename().string(), kHeaderMark + text);
    }
  }

  void AddKernels(const OpBuilder& builder, Architecture architecture) {
    const op::Declaration& declaration = builder.declaration();
    for (std::string& note : builder.Notes(architecture)) {
      if (std::ranges::count(package_.notes, note) == 0) package_.notes.push_back(std::move(note));
    }
    const op::Parameter& first =
        declaration.inputs.empty() ? declaration.outputs.at(0) : declaration.inputs[0];
    for (size_t variant = 0; variant < first.types.size(); ++variant) {
      const ge::DataType type = first.types[variant];
      declared_types_.insert(type);
      if (!request_.types.empty() && std::ranges::count(request_.types, type) == 0) continue;
      kernels_.push_back({&builder, architecture, variant,
                          scratch_ / fmt::format("kernel{}.so", kernels_.size())});
    }
  }

  void RequireKernels() const {
    if (declared_types_.empty()) throw Unavailable(left_out_);
    for (const ge::DataType type : request_.types) {
      if (declared_types_.contains(type)) continue;
      std::vector<std::string_view> names;
      for (const ge::DataType each : declared_types_) names.push_back(op::CommonName(each));
      throw std::invalid_argument(fmt::format("--dtype: the first tensor is never {}, only {}",
                                              op::CommonName(type), fmt::join(names, ", ")));
    }
  }

  bool CompileWrittenApi() {
    if (written_.sources().empty()) return true;
    const std::string folder = scratch_ / "include";
    for (const auto& [name, text] : package_.headers) {
      // The project's own are found beside its sources, and must not be read twice.
      if (!name.starts_with("aclnnInner")) continue;
      const std::string path = fmt::format("{}/{}", folder, name);
      CreateDirectories(fs::path(path).parent_path());
      WriteFile(path, text);
    }
    const Flags includes = Joined({written_.IncludeFlags(), {"-idirafter", folder}});
    for (const std::string& source : written_.sources()) {
      objects_.push_back(scratch_ / fmt::format("api{}.o", objects_.size()));
      CompileResult result =
          toolchain::Compile(Joined({{"-O0"},
                                     includes,
                                     request_.compiler_flags,
                                     {"-x", "c++", "-c", source, "-o", objects_.back()}}));
      ExplainMissingHeaders(result);
      if (!Take(result)) return false;
    }
    return true;
  }

  static void ExplainMissingHeaders(CompileResult& result) {
    for (const toolchain::Diagnostic& error : result.errors) {
      if (!error.message.ends_with("' file not found")) continue;
      const std::string header = error.message.substr(1, error.message.rfind('\'') - 1);
      if (!WrittenApi::IsToolkits(header)) continue;
      result.status = kExitNotModelled;
      result.not_modelled = {
          {FindingId::kNotModelled,
           Severity::kError,
           error.file,
           error.line,
           header + " belongs to the vendor's toolkit, and ascsim does not model it",
           {},
           "run the operator with `ascsim op`, which needs no op_api"}};
    }
  }

  // A variant that the model lacks something for is left out, as long as another is built.
  bool BuildKernels() {
    std::atomic<size_t> next = 0;
    const auto work = [&] {
      for (size_t index = next++; index < kernels_.size(); index = next++) {
        Kernel& kernel = kernels_[index];
        kernel.result =
            kernel.builder->BuildLibrary(kernel.variant, kernel.architecture, kernel.library);
        if (kernel.result.status == kExitFault) next = kernels_.size();
      }
    };
    std::vector<std::future<void>> workers;
    for (int job = 0; job < request_.jobs; ++job)
      workers.push_back(std::async(std::launch::async, work));
    for (std::future<void>& worker : workers) worker.get();

    const auto status_of = [](const Kernel& kernel) { return kernel.result.status; };
    const auto fault = std::ranges::find(kernels_, kExitFault, status_of);
    if (fault != kernels_.end() || std::ranges::count(kernels_, kExitFine, status_of) == 0) {
      const Kernel& failed = fault != kernels_.end() ? *fault : kernels_.front();
      package_.notes.push_back(TitleOf(failed) + " does not build");
      return Take(failed.result);
    }
    std::set<std::string> said;  // Most variants draw the same warnings.
    for (const Kernel& kernel : kernels_) {
      if (kernel.result.status != kExitFine) {
        package_.notes.push_back(fmt::format("{} is left out: {}", TitleOf(kernel),
                                             kernel.result.Findings().at(0).message));
      } else if (said.insert(kernel.result.diagnostics).second) {
        Take(kernel.result);
      }
    }
    std::erase_if(kernels_, [](const Kernel& kernel) { return kernel.result.status != kExitFine; });
    return true;
  }

  static std::string TitleOf(const Kernel& kernel) {
    const op::Declaration& declaration = kernel.builder->declaration();
    return fmt::format("{} for dav-{} ({})", declaration.name,
                       static_cast<int>(kernel.architecture),
                       VariantText(declaration, kernel.variant));
  }

  std::string Registrations() {
    std::string text;
    std::map<std::string, std::string> rows;
    for (size_t index = 0; index < kernels_.size(); ++index) {
      const Kernel& kernel = kernels_[index];
      const std::string assembly =
          fmt::format(".pushsection .rodata\nbegin{0}:\n.incbin {1}\nend{0}:\n.popsection\n", index,
                      toolchain::Quoted(kernel.library));
      text += fmt::format(
          "asm(R\"data({1})data\");\n"
          "extern \"C\" __attribute__((visibility(\"hidden\"))) const char begin{0}[], end{0}[];\n",
          index, assembly);
      rows[kernel.builder->declaration().name] +=
          fmt::format("{{{0}, {1}, begin{2}, end{2}}}, ", static_cast<int>(kernel.architecture),
                      kernel.variant, index);
      package_.contents.push_back(TitleOf(kernel));
    }
    for (const auto& [name, row] : rows) {
      text +=
          fmt::format("static const bool has_{0} = AddOperator(\"{0}\", {{{1}}});\n", name, row);
    }
    return text;
  }

  // With no lines of its own, so that findings name the caller's.
  CompileResult LinkWith(const std::string& text) const {
    WriteFile(scratch_ / "interface.cpp",
              "#include \"ascsim/aclnn/package.h\"\nusing namespace ascsim::aclnn;\n" + text);
    return toolchain::Compile(
        Joined({{"-O0", "-g0", "-w", scratch_ / "interface.cpp"},
                objects_,
                {"-shared", "-Wl,-Bsymbolic,--no-undefined,--no-demangle,-soname,libcust_opapi.so",
                 "-o", scratch_ / "library.so"}}));
  }

  void Link() {
    const std::string text = Registrations() + glue_;
    CompileResult linked = LinkWith(text);
    if (const std::string stand_ins = StandInsFor(linked.diagnostics); !stand_ins.empty()) {
      linked = LinkWith(text + stand_ins);
    }
    if (Take(linked)) package_.library = ReadFile(scratch_ / "library.so");
  }

  const Request& request_;
  const WrittenApi written_;
  const TemporaryDirectory scratch_;
  std::deque<OpBuilder> builders_;
  std::vector<Kernel> kernels_;
  std::set<ge::DataType> declared_types_;
  std::string left_out_;  // Why the last operator that has no kernels has none.
  std::string glue_;
  Flags objects_;
  Package package_;
};

}  // namespace

Package Build(const Request& request) { return Packager(request).Build(); }

}  // namespace ascsim::package
