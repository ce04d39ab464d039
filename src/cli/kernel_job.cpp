#include "cli/kernel_job.h"

#include <fmt/format.h>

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
  for (const DType dtype : DTypesOf(arguments))
    settings.types.push_back(contest::ToGraphType(dtype));
  return judge::Completed(settings);
}

std::vector<judge::Shape> ShapesOf(const Arguments& arguments) {
  std::vector<judge::Shape> shapes;
  for (const std::string& text : arguments.shapes) {
    judge::Judge::RequireShape(shapes.emplace_back(tensorio::ParseShape(text)));
  }
  return shapes;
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
    : info(ParseElementwiseOperator(arguments.op)),
      approximate(OptionsOf(arguments).approximate),
      problem(contest::ProblemFor(info, approximate)),
      settings(SettingsOf(arguments)),
      shapes(ShapesOf(arguments)),
      submission(arguments.kernel) {}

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

int Recorder::Record(const char* command, const judge::Settings& settings,
                     const judge::Verdicts& verdicts) {
  try {
    return judge::TrialLog(arguments_.log.empty() ? kUsualLog : arguments_.log)
        .Append(command, job_.submission, job_.problem, settings, verdicts, arguments_.note);
  } catch (const std::exception& error) {
    failure_ = error.what();
    Warn("this trial is not in the log: " + failure_);
    return 0;
  }
}

int Recorder::Finish(Json& answer, int status) const {
  if (failure_.empty()) return status;
  answer["log_error"] = failure_;
  return arguments_.log.empty() ? status : kBadInput;
}

}  // namespace ogive::cli
