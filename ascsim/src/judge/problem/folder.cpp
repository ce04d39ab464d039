// Finds the problem in a contest folder. docs/judge.md has the layouts.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "judge/problem/stated_problem.h"
#include "judge/problem/values.h"
#include "judge/text.h"
#include "system/files.h"
#include "toolchain/tokens.h"

namespace ascsim::judge {
namespace {

constexpr uintmax_t kLargestStatement = 16 << 20;

enum class Layout : uint8_t { kProblemJson, kCaseJson, kSample, kScripts, kUnitTest, kReference };

// In order of preference. A * stands for any folder.
constexpr std::pair<Layout, std::string_view> kLayouts[] = {
    {Layout::kProblemJson, "problem.json"},
    {Layout::kCaseJson, "samples/case.json"},
    {Layout::kSample, "sample.py"},
    {Layout::kSample, "samples/sample.py"},
    {Layout::kScripts, "scripts/gen_data.py"},
    {Layout::kUnitTest, "tests/ut/op_kernel/*/gen_data.py"},
    {Layout::kReference, "reference.py"},
    {Layout::kReference, "samples/reference.py"}};

struct Found {
  Layout layout = Layout::kReference;
  fs::path file;  // Empty: there is none.
};

std::vector<fs::path> Entries(const fs::path& folder) {
  std::error_code absent;
  std::vector<fs::path> entries;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, absent)) {
    entries.push_back(folder / entry.path().filename());
  }
  std::ranges::sort(entries);
  return entries;
}

Found FindLayout(const fs::path& given) {
  const fs::path folder = IsDirectory(given) ? given : given.parent_path();
  std::vector<fs::path> folders = {folder, folder / "code"};
  if (fs::weakly_canonical(folder / ".").filename() == "code") folders.push_back(folder / "..");
  for (const auto& [layout, name] : kLayouts) {
    const size_t star = name.find('*');
    for (const fs::path& place : folders) {
      if (star == name.npos && IsFile(place / name)) return {layout, place / name};
      if (star == name.npos) continue;
      for (const fs::path& inside : Entries(place / name.substr(0, star))) {
        const fs::path file = inside / name.substr(star + 2);
        if (IsFile(file)) return {layout, file};
      }
    }
  }
  return {};
}

// The script's neighbour that defines `impl`. If there are several, the one that it names.
std::string ReferenceBeside(const fs::path& script) {
  const std::string text = ReadFile(script);
  std::vector<fs::path> found;
  for (const fs::path& file : Entries(script.parent_path())) {
    if (file.extension() != ".py" || !IsFile(file)) continue;
    const std::string name = file.stem();
    if (text.find(fmt::format("from {} import impl", name)) != text.npos) return file;
    if (ReadFile(file).find("def impl(") != text.npos) found.push_back(file);
  }
  if (found.size() > 1) {
    std::erase_if(found, [&](const fs::path& file) {
      return text.find(" " + file.stem().string()) == text.npos;
    });
  }
  if (found.size() == 1) return found[0];
  throw std::invalid_argument(fmt::format(
      "cannot tell which file beside {} defines the reference, impl; name it with --reference",
      script.string()));
}

std::string StatementText(const std::string& path) {
  if (IsFile(path) && fs::file_size(path) > kLargestStatement) {
    throw std::invalid_argument(
        fmt::format("{} is past the limit of {} MiB", path, kLargestStatement >> 20));
  }
  return ReadSource(path);
}

// Only main.asc has these templates' output shapes, as `z_0_shape[] = {8, 2048};`. They count if
// its inputs are still those of the script, which an entrant may have edited alone.
void ReadShapesOfMain(const fs::path& main, StatedCase& listed) {
  if (!IsFile(main)) return;
  const std::string text = ReadFile(main);
  const std::vector<toolchain::Token> tokens = toolchain::Tokenize(text);
  std::vector<Shape> shapes;
  for (size_t at = 0; at + 4 < tokens.size(); ++at) {
    if (!tokens[at].text.ends_with("_shape") || !tokens[at + 4].Is("{")) continue;
    Shape& shape = shapes.emplace_back();
    for (at += 5; at < tokens.size() && !tokens[at].Is("}"); ++at) {
      if (tokens[at].kind != toolchain::Token::Kind::kNumber && !tokens[at].Is(",")) return;
      if (!tokens[at].Is(",")) shape.push_back(std::strtoll(tokens[at].text.data(), nullptr, 0));
    }
  }
  const std::vector<StatedTensor*> inputs = TensorsIn(listed.inputs);
  const std::vector<StatedTensor*> outputs = TensorsIn(listed.outputs);
  if (shapes.size() != inputs.size() + outputs.size()) return;
  for (size_t at = 0; at < inputs.size(); ++at) {
    if (inputs[at]->shape != shapes[at]) return;
  }
  for (size_t at = 0; at < outputs.size(); ++at) {
    outputs[at]->shape = shapes[inputs.size() + at];
    outputs[at]->has_shape = true;
  }
}

std::vector<StatedCase> RecordedCases(const Found& found, Reference& reference,
                                      const Attributes& given) {
  std::vector<std::string> arguments;
  if (found.layout == Layout::kSample) arguments = {"generate", "--directory", "."};
  std::vector<StatedCase> cases = reference.Record(found.file, arguments, given);
  const fs::path verifier = found.file.parent_path() / "verify_result.py";
  if (found.layout != Layout::kScripts || !IsFile(verifier)) return cases;
  const std::vector<std::vector<StatedOperand>> bounds = reference.ReadBounds(verifier);
  for (size_t at = 0; at < std::min(cases.size(), bounds.size()); ++at) {
    cases[at].outputs = bounds[at];
  }
  ReadShapesOfMain(found.file.parent_path() / ".." / "main.asc", cases[0]);
  return cases;
}

// The parameters that have no default, and that no --attr names, are the inputs.
StatedCase CaseFromFlags(const Reference& reference, const ProblemOptions& options) {
  StatedCase listed;
  for (const std::string& input : options.inputs) listed.inputs.push_back(ParseInput(input));
  if (!listed.inputs.empty()) return listed;
  if (options.shapes.empty()) {
    throw std::invalid_argument(
        fmt::format("there is a reference, {}, but no case. Give each input as --input "
                    "SHAPE[:TYPE[:LOW,HIGH]], "
                    "and each attribute as --attr NAME=VALUE",
                    reference.path()));
  }
  for (const Reference::Parameter& parameter : reference.parameters()) {
    const size_t at = listed.inputs.size();
    const bool is_input = parameter.default_value.empty() || at < options.shapes.size();
    if (!is_input || options.attributes.contains(parameter.name)) break;
    listed.inputs.push_back(
        {{{ge::DT_UNDEFINED, options.shapes[at < options.shapes.size() ? at : 0]}}});
  }
  return listed;
}

// run_kernel takes every attribute, those too that a script leaves at the reference's default.
void CompleteAttributes(StatedCase& listed, const Reference& reference, const NamedValues& given) {
  const auto find = [&](const std::string& name) {
    return std::ranges::find(listed.attributes, name, &Attributes::value_type::first);
  };
  const std::vector<Reference::Parameter>& parameters = reference.parameters();
  for (size_t at = listed.inputs.size(); at < parameters.size(); ++at) {
    const auto& [name, usual, choices] = parameters[at];
    const bool has_default = !usual.empty() && usual != "null";
    if (find(name) != listed.attributes.end()) continue;
    if (given.contains(name)) {
      listed.attributes.emplace_back(name,
                                     AttributeJson(name, given.at(name), has_default ? usual : ""));
    } else if (has_default) {
      listed.attributes.emplace_back(name, usual);
    } else if (usual.empty()) {
      throw std::invalid_argument(
          fmt::format("{0} needs a value for {1}; give it as --attr {1}=VALUE, or as an --input",
                      reference.path(), name));
    }
  }
  for (const auto& [name, text] : given) {
    const auto known = find(name);
    if (known == listed.attributes.end()) {
      throw std::invalid_argument(
          fmt::format("--attr {}: the problem has no such attribute", name));
    }
    AttributeJson(name, text, known->second);  // The listed case keeps its own value.
  }
}

Problem Pose(const std::shared_ptr<StatedProblem>& stated) {
  const Statement& statement = stated->statement();
  const ProblemOptions& options = stated->options();
  Problem problem;
  problem.name = statement.name;
  problem.source = stated->reference().path();
  problem.identity = fmt::format("{:016x}", Digest(ReadFile(problem.source)));
  for (const auto& [name, value] : options.attributes) problem.options["attr." + name] = value;
  for (const auto& [name, bound] :
       {std::pair{"rtol", options.rtol}, {"atol", options.atol}, {"tol", options.share}}) {
    if (bound) problem.options[name] = fmt::to_string(*bound);
  }
  if (options.longest_axis > 0) problem.options["longest"] = std::to_string(options.longest_axis);
  for (int index = 0; index < std::ssize(statement.cases); ++index) {
    problem.listed.push_back(stated->Listed(index));
  }
  const std::vector<Reference::Parameter>& parameters = stated->reference().parameters();
  for (const StatedOperand& input : statement.cases[0].inputs) {
    if (input.tensors.size() != 1 || problem.input_names.size() == parameters.size()) break;
    problem.input_names.push_back(parameters[problem.input_names.size()].name);
  }
  problem.starts = StartsOf(*stated);
  problem.guesses = GuessesOf(*stated, problem.starts);
  problem.operands = std::bind_front(&StatedProblem::OperandsOf, stated);
  problem.fill = std::bind_front(&StatedProblem::Fill, stated);
  problem.reference = std::bind_front(&StatedProblem::Expect, stated);
  problem.tolerance = std::bind_front(&StatedProblem::ToleranceOf, stated);
  problem.doubt = std::bind_front(&StatedProblem::Doubt, stated);
  problem.warnings = std::bind_front(&StatedProblem::warnings, stated);
  problem.neighbours = [stated](const Case& start, int cores) {
    return NeighboursOf(*stated, start, cores);
  };
  problem.is_elementwise = stated->is_elementwise();
  const auto inputs = std::ssize(TensorsIn(statement.cases[0].inputs));
  problem.edge_values = problem.is_elementwise ? kSpecialValues * inputs : 1;
  problem.whole_line_values =
      problem.is_elementwise ? std::min(kPeriod, (kSpecialValues + 65536) * inputs) : kEdgeRounds;
  return problem;
}

}  // namespace

PoseProblem ReadProblem(const std::string& folder, const ProblemOptions& options) {
  const std::string& place = options.problem.empty() ? folder : options.problem;
  Found found = FindLayout(place);
  if (!options.problem.empty() && !IsDirectory(place)) {
    found = {fs::path(place).filename() == "case.json" ? Layout::kCaseJson : Layout::kProblemJson,
             place};
  }
  if (found.file.empty() && options.reference.empty()) {
    throw std::invalid_argument(fmt::format(
        "{} has no reference: no problem.json, sample.py, samples/case.json, scripts/gen_data.py "
        "or reference.py. Give --reference FILE.py with an --input for each input, or --problem "
        "with a problem.json, or --op for one of ogive's operators",
        place));
  }
  found.file = found.file.lexically_normal();

  Statement statement;
  const bool is_data = found.layout == Layout::kProblemJson || found.layout == Layout::kCaseJson;
  if (is_data) {
    const auto parse = found.layout == Layout::kProblemJson ? ParseProblemJson : ParseCaseJson;
    statement = parse(found.file, StatementText(found.file));
  }
  const bool has_script = !is_data && found.layout != Layout::kReference && options.inputs.empty();
  const auto own_reference = [&]() -> std::string {
    if (is_data) return statement.reference;
    if (found.layout == Layout::kScripts) return ReferenceBeside(found.file);
    return found.layout == Layout::kSample ? found.file.parent_path() / "reference.py" : found.file;
  };
  if (options.reference.empty()) {
    statement.reference = own_reference();
  } else {
    const size_t colon = options.reference.rfind(".py:");
    statement.reference =
        options.reference.substr(0, colon == std::string::npos ? colon : colon + 3);
    statement.function = colon == std::string::npos ? "impl" : options.reference.substr(colon + 4);
  }
  const double limit = options.time_limit_s > 0 ? options.time_limit_s : Settings::kUsualTimeLimit;
  const auto reference =
      std::make_shared<Reference>(options.python, statement.reference, statement.function, limit);

  if (has_script) {
    Attributes given;
    for (const auto& [name, text] : options.attributes) {
      if (reference->Takes(name)) given.emplace_back(name, AttributeJson(name, text, ""));
    }
    statement.path = found.file;
    statement.cases = RecordedCases(found, *reference, given);
  } else if (!is_data || !options.inputs.empty()) {
    statement.path = "the flags";
    statement.cases = {CaseFromFlags(*reference, options)};
  }
  for (StatedCase& listed : statement.cases) {
    CompleteAttributes(listed, *reference, options.attributes);
  }
  if (statement.name.empty()) {
    const fs::path file = fs::weakly_canonical(fs::absolute(statement.reference));
    statement.name = file.stem() != "reference" ? file.stem() : file.parent_path().filename();
  }
  return [statement, reference, options](const op::Declaration* declaration) {
    return Pose(std::make_shared<StatedProblem>(statement, reference, options, declaration));
  };
}

}  // namespace ascsim::judge
