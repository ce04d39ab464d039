#include "host/ophost/project.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/ophost/description.h"
#include "host/ophost/key_template.h"
#include "host/ophost/tiling_class.h"

namespace ascsim::op {
namespace {

constexpr size_t kMaxVariants = 4096;

template <class Result>
const Result* CallExported(void* library, const char* name) {
  void* function = dlsym(library, name);
  return function != nullptr ? reinterpret_cast<const Result* (*)()>(function)() : nullptr;
}

const ops::OpDef::Record& ChooseOperator(const Registry* registry, const std::string& name) {
  if (registry == nullptr || registry->operators.empty()) {
    throw HostError("the host side registers no operator with OP_ADD");
  }
  std::vector<std::string> names;
  for (const ops::OpDef::Record& definition : registry->operators) {
    if (definition.name == name || (name.empty() && registry->operators.size() == 1))
      return definition;
    names.push_back(definition.name);
  }
  throw std::invalid_argument(fmt::format("the project has the operators {}; choose one with --op",
                                          fmt::join(names, ", ")));
}

using Record = ops::OpParamDef::Record;

// The 910B's own config comes before that of the 910_93, which has the same cores.
const ops::OpAICoreConfig* ConfigFor(const ops::OpDef::Record& definition, int architecture) {
  const ops::OpAICoreConfig* found = nullptr;
  for (const auto& [name, config] : definition.core.chips) {
    if (IsChipOf(name, architecture) && (found == nullptr || name == "ascend910b")) found = &config;
  }
  // Some operators declare their parameters nowhere else.
  if (found == nullptr && definition.inputs.empty() && definition.outputs.empty() &&
      !definition.core.chips.empty()) {
    return &definition.core.chips[0].config;
  }
  return found;
}

std::vector<Record> Merged(const std::list<ops::OpParamDef>& declared,
                           const std::list<ops::OpParamDef>& for_chip) {
  std::vector<Record> records;
  for (const ops::OpParamDef& each : declared) records.push_back(each.record);
  for (const ops::OpParamDef& each : for_chip) {
    const Record& change = each.record;
    const auto record = std::ranges::find(records, change.name, &Record::name);
    if (record == records.end()) {
      records.push_back(change);
      continue;
    }
    if (!change.types.empty()) {
      record->types = change.types;
      record->combines_freely = change.combines_freely;
      record->type_source.clear();
    }
    if (!change.formats.empty()) record->formats = change.formats;
    if (!change.first_values.empty()) record->first_values = change.first_values;
    if (change.presence != ops::REQUIRED) record->presence = change.presence;
    record->read_by_host |= change.read_by_host;
    record->kernel_gives_shape |= change.kernel_gives_shape;
  }
  return records;
}

// Lists from DataType run side by side; each from DataTypeList multiplies the variants.
void ListVariants(const std::vector<Record>& inputs, const std::vector<Record>& outputs,
                  Declaration& declaration) {
  std::vector<const Record*> records;
  for (const Record& input : inputs) records.push_back(&input);
  for (const Record& output : outputs) records.push_back(&output);

  if (records.empty()) throw HostError(declaration.name + " declares no input and no output");

  size_t paired = 1;
  size_t free_combinations = 1;
  for (const auto* record : records) {
    if (!record->type_source.empty()) continue;
    if (record->types.empty())
      throw HostError(fmt::format("{} declares no data type", record->name));
    if (record->combines_freely) {
      free_combinations = std::min(free_combinations * record->types.size(), kMaxVariants + 1);
    } else {
      paired = std::max(paired, record->types.size());
    }
  }
  const size_t variants = paired * free_combinations;
  if (variants > kMaxVariants) {
    throw HostError(
        fmt::format("{} has over {} combinations of types", declaration.name, kMaxVariants));
  }

  size_t period = paired;
  for (size_t index = 0; index < records.size(); ++index) {
    const Record& record = *records[index];
    Parameter parameter{
        record.name, {}, record.presence == ops::OPTIONAL, record.presence == ops::DYNAMIC};
    if (!record.type_source.empty()) {
      const std::optional<size_t> source = FindInput(declaration, record.type_source);
      if (!source) {
        throw HostError(fmt::format("{} follows {}, which is no earlier input", record.name,
                                    record.type_source));
      }
      parameter.types = declaration.inputs[*source].types;
    } else if (!record.combines_freely && record.types.size() != paired) {
      throw HostError(fmt::format("{} lists {} data types, and another parameter {}", record.name,
                                  record.types.size(), paired));
    } else {
      const size_t repeats = record.combines_freely ? period : 1;
      for (size_t variant = 0; variant < variants; ++variant) {
        parameter.types.push_back(record.types[variant / repeats % record.types.size()]);
      }
      if (record.combines_freely) period *= record.types.size();
    }
    for (size_t variant = 0; variant < variants; ++variant) {
      const std::vector<ge::Format>& formats = record.formats;
      parameter.formats.push_back(formats.empty() ? ge::FORMAT_ND
                                                  : formats[variant % paired % formats.size()]);
    }
    parameter.read_by_host = record.read_by_host;
    parameter.auto_contiguous = record.auto_contiguous;
    parameter.ignores_contiguous = record.ignores_contiguous;
    parameter.is_scalar = record.is_scalar;
    parameter.is_scalar_list = record.is_scalar_list;
    parameter.kernel_gives_shape = record.kernel_gives_shape;
    (index < inputs.size() ? declaration.inputs : declaration.outputs).push_back(parameter);
  }
}

HostFunctions FunctionsOf(const Registry& registry, const ops::OpDef::Record& definition) {
  const auto apart = registry.functions.find(definition.name);
  HostFunctions functions = apart != registry.functions.end() ? apart->second : HostFunctions();
  const HostFunctions& inside = definition.core.functions;
  if (inside.tiling != nullptr) functions.tiling = inside.tiling;
  if (inside.infer_shape != nullptr) functions.infer_shape = inside.infer_shape;
  if (functions.tiling == nullptr) {
    throw HostError(fmt::format("{} has no tiling function from SetTiling or IMPL_OP_OPTILING",
                                definition.name));
  }
  return functions;
}

}  // namespace

Project LoadProject(const std::string& library, std::string name, int architecture) {
  const std::string path = library.find('/') == std::string::npos ? "./" + library : library;
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw HostError(dlerror());

  Project project;
  project.registry = CallExported<Registry>(handle, "AscsimOpRegistry");
  project.kernel = CallExported<KernelTable>(handle, "AscsimOpKernel");
  if (project.kernel != nullptr) {
    name = project.kernel->operator_name;
    architecture = project.kernel->build.architecture;
  }
  const ops::OpDef::Record& definition = ChooseOperator(project.registry, name);
  project.definition = &definition;
  project.functions = FunctionsOf(*project.registry, definition);

  project.declaration.name = definition.name;
  for (const auto& chip : definition.core.chips) project.declaration.chips.push_back(chip.name);
  for (const ops::OpAttrDef& attribute : definition.attributes) {
    project.declaration.attributes.push_back(attribute.record.name);
    project.declaration.attribute_forms.push_back(
        {attribute.record.type, attribute.record.presence == ops::OPTIONAL});
  }
  project.config = ConfigFor(definition, architecture);
  const ops::OpAICoreConfig no_change;
  const ops::OpAICoreConfig& config = project.config != nullptr ? *project.config : no_change;
  project.outputs = Merged(definition.outputs, config.outputs);
  ListVariants(Merged(definition.inputs, config.inputs), project.outputs, project.declaration);
  return project;
}

Description DescribeLibrary(const std::string& library, const std::string& name, int architecture) {
  const Project project = LoadProject(library, name, architecture);
  const Registry& registry = *project.registry;
  Description description{project.declaration, KernelStructs(registry), "", {}};
  if (project.config != nullptr) {
    std::map<std::string, std::string> settings = project.config->settings;
    description.kernel_file = settings["opFile.value"];
    description.kernel_name = settings["opInterface.value"];
  }
  const auto own_class = registry.tiling_classes.find(project.declaration.name);
  if (own_class != registry.tiling_classes.end()) {
    description.default_struct = own_class->second->class_name();
  }
  for (size_t variant = 0; variant < VariantsOf(project.declaration); ++variant) {
    for (KernelInstance& instance : SelectedInstances(registry, project.declaration, variant)) {
      description.instances.push_back(std::move(instance));
    }
  }
  return description;
}

}  // namespace ascsim::op
