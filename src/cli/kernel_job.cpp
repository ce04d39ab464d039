#include "cli/kernel_job.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "cli/commands.h"
#include "contest/rival.h"
#include "core/names.h"
#include "tensorio/command_line.h"

namespace ogive::cli {
namespace {

using tensorio::Trimmed;

judge::Settings SettingsOf(const Arguments& arguments) {
  judge::Settings settings = contest::SettingsFromEnvironment();
  auto& model = settings.model;
  if (!model.check || !model.compute_values) {
    Warn("ASCSIM_CHECK and ASCSIM_VALUES are not used: your kernel is always checked and computed");
  }
  if (!arguments.chip.empty()) model.chip = arguments.chip;
  if (arguments.time_limit > 0) model.time_limit_s = arguments.time_limit;
  if (!arguments.numerics.empty()) {
    using Numerics = decltype(model.numerics);
    model.numerics = arguments.numerics == "worst-case" ? Numerics::kWorstCase : Numerics::kNominal;
  }
  settings.cann = arguments.cann;
  for (const std::string& text : arguments.dtypes) {
    const std::vector<ge::DataType> types =
        arguments.op.empty() ? judge::ParseTypes(text)
                             : std::vector{contest::ToGraphType(ParseDType(text))};
    if (std::ranges::count(settings.types, types) == 0) settings.types.push_back(types);
  }
  return judge::Completed(settings);
}

std::vector<std::vector<judge::Shape>> ShapesOf(const Arguments& arguments) {
  std::vector<std::vector<judge::Shape>> cases;
  for (const std::string& text : arguments.shapes) {
    for (std::vector<judge::Shape>& shapes : judge::ParseShapes(text)) {
      std::ranges::for_each(shapes, judge::Judge::RequireShape);
      cases.push_back(std::move(shapes));
    }
  }
  return cases;
}

judge::Variation VariationOf(const Arguments& arguments) {
  judge::Variation variation{{}, arguments.cores};
  if (arguments.listed_case > 0) variation.origin = arguments.listed_case - 1;
  for (const std::string_view text : arguments.attributes) {
    const std::size_t equals = text.find('=');
    const std::string name(Trimmed(text.substr(0, equals)));
    if (equals == text.npos || name.empty()) {
      ThrowInvalid(fmt::format("--attr {} is not NAME=VALUE, such as axis=1", text));
    }
    if (!variation.attributes.emplace(name, Trimmed(text.substr(equals + 1))).second) {
      ThrowInvalid(fmt::format("--attr {} is given twice", name));
    }
  }
  return variation;
}

std::string ForShell(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c >= 0x80 ||
           std::string_view("_-+=,./:@").find(char(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

judge::Parameter ParseParameter(const std::string& define) {
  const std::size_t equals = define.find('=');
  judge::Parameter parameter{std::string(Trimmed(std::string_view(define).substr(0, equals))), {}};
  auto& [name, values] = parameter;
  const std::string list =
      equals == define.npos ? "1" : tensorio::WithPlainCommas(define.substr(equals + 1));
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    const std::string value(Trimmed(std::string_view(list).substr(start, end - start)));
    if (start > 0 && tensorio::HasLeadingZero(value)) {
      ThrowInvalid(fmt::format(
          "-D {} has the value {}; commas separate values, so write each with no separator of "
          "thousands and no leading zero",
          define, value));
    }
    if (!value.empty() && std::ranges::count(values, value) == 0) values.push_back(value);
    start = end + 1;
  }
  const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (name.empty() || !std::ranges::all_of(name, is_word) || values.empty()) {
    ThrowInvalid(fmt::format("'{}' is not NAME=VALUE,..., such as TILE=1024,2048", define));
  }
  return parameter;
}

}  // namespace

KernelJob::KernelJob(const Arguments& arguments)
    : info(arguments.op.empty() ? nullptr : &ParseElementwiseOperator(arguments.op)),
      approximate(info != nullptr ? OptionsOf(arguments).approximate : Approximate::kNone),
      settings(SettingsOf(arguments)),
      shapes(ShapesOf(arguments)),
      variation(VariationOf(arguments)),
      submission(arguments.kernel) {}

judge::PoseProblem KernelJob::ReadProblem(const Arguments& arguments) const {
  if (info != nullptr) {
    return [problem = contest::ProblemFor(*info, approximate)](const auto*) { return problem; };
  }
  ToleranceOf(arguments);
  judge::ProblemOptions options{
      arguments.problem,    arguments.reference,
      arguments.inputs,     shapes.empty() ? std::vector<judge::Shape>() : shapes[0],
      variation.attributes, arguments.rtol,
      arguments.atol,       arguments.share,
      arguments.longest};
  if (!arguments.python.empty()) options.python = arguments.python;
  options.time_limit_s = settings.model.time_limit_s;
  return judge::ReadProblem(arguments.kernel, options);
}

std::string KernelJob::CommandFor(const Arguments& arguments, const judge::Problem& problem,
                                  const judge::Case& tried) const {
  std::vector<std::string> words = {"ogive", "judge", arguments.kernel};
  const auto add = [&](const char* flag, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {flag, value});
  };
  const auto text_of = [](std::optional<double> value) {
    return value ? fmt::to_string(*value) : "";
  };
  add("--op", arguments.op);
  add("--approximate", approximate == Approximate::kNone ? "" : arguments.approximate);
  add("--chip", arguments.chip);
  add("--cann", arguments.cann);
  add("--numerics", arguments.numerics);
  add("--problem", arguments.problem);
  add("--reference", arguments.reference);
  add("--python", arguments.python);
  add("--rtol", text_of(arguments.rtol));
  add("--atol", text_of(arguments.atol));
  add("--tol", text_of(arguments.share));
  for (const std::string& input : arguments.inputs) add("--input", input);
  for (const std::string& define : arguments.defines) add("-D", define);
  for (const auto& [name, value] : variation.attributes) {
    if (!tried.attributes.contains(name)) add("--attr", fmt::format("{}={}", name, value));
  }
  std::vector<std::string> flags = judge::FlagsOf(problem, tried);
  if (std::ranges::count(problem.listed, tried) > 0 && shapes.empty()) flags = {"--listed"};
  words.insert(words.end(), flags.begin(), flags.end());
  std::ranges::transform(words, words.begin(), ForShell);
  return fmt::to_string(fmt::join(words, " "));
}

std::vector<judge::Parameter> KernelJob::Parameters(const Arguments& arguments) const {
  std::vector<judge::Parameter> parameters;
  for (const std::string& define : arguments.defines) {
    const judge::Parameter parameter = ParseParameter(define);
    if (std::ranges::count(parameters, parameter.name, &judge::Parameter::name) != 0) {
      ThrowInvalid(
          fmt::format("-D {0} is given twice; list its values in one, as {0}=1,2", parameter.name));
    }
    submission.RequireMacro(parameter.name);
    parameters.push_back(parameter);
  }
  return parameters;
}

judge::Settings KernelJob::SettingsWithMacros(const Arguments& arguments) const {
  judge::Settings own = settings;
  for (const auto& [name, values] : Parameters(arguments)) {
    if (values.size() > 1) {
      ThrowInvalid("-D " + name + " has several values; that is for `ogive tune`");
    }
    own.macros[name] = values[0];
  }
  return own;
}

Recorder::Recorder(const Arguments& arguments, const KernelJob& job)
    : arguments_(arguments), job_(job) {
  if (!arguments.log.empty()) judge::TrialLog(arguments.log).RequireWritable();
}

int Recorder::Record(const char* command, const judge::Problem& problem,
                     const judge::Settings& settings, const judge::Verdicts& verdicts) {
  try {
    return judge::TrialLog(arguments_.log.empty() ? kUsualLog : arguments_.log)
        .Append(command, job_.submission, problem, settings, verdicts, arguments_.note);
  } catch (const std::exception& error) {
    failure_ = error.what();
    Warn("this trial is not in the log: " + failure_);
    return 0;
  }
}

std::vector<judge::Case> Recorder::FailedCases(const judge::Problem& problem) const {
  try {
    return judge::TrialLog(arguments_.log.empty() ? kUsualLog : arguments_.log)
        .FailedCases(problem);
  } catch (const std::exception&) {
    return {};  // Record meets the same, and says so.
  }
}

int Recorder::Finish(Json& answer, int status) const {
  if (failure_.empty()) return status;
  answer["log_error"] = failure_;
  return arguments_.log.empty() ? status : kBadInput;
}

}  // namespace ogive::cli
