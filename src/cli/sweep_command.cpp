#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/kernel_job.h"
#include "cli/progress_bar.h"
#include "core/names.h"
#include "lab/accuracy/plot.h"
#include "lab/operate.h"
#include "ogive/threads.hpp"
#include "tensorio/file.h"
#include "tensorio/overwrite.h"

namespace ogive::cli {
namespace {

void ThrowOnError(const std::vector<Finding>& findings) {
  const auto error = std::ranges::find(findings, "error", &Finding::severity);
  if (error == findings.end()) return;
  std::string text = "the kernel cannot be swept:\n" + ToText(findings);
  text.pop_back();
  throw Error(error->id == "not-modelled" ? ErrorCode::kUnavailable : ErrorCode::kKernelFault,
              text);
}

}  // namespace

int SweepCommand(const Arguments& arguments) {
  const OperatorInfo& info = ParseElementwiseOperator(arguments.op);
  if (info.output_count != 1) ThrowInvalid(arguments.op + " has two outputs; sweep its parts");
  if (info.input_count == 1 && !arguments.second_inputs.empty()) {
    ThrowInvalid(arguments.op + " has no second input for --second to fix");
  }
  const Options options = OptionsOf(arguments);
  const DType dtype = DTypeOf(arguments);
  const lab::SweepPlan plan{
      arguments.stride,
      arguments.second_inputs.empty() ? lab::DefaultSecondInputs(info) : arguments.second_inputs,
      arguments.threads > 0 ? arguments.threads : NumThreads()};
  SetNumThreads(1);  // The sweep's own threads fill the machine.
  std::optional<tensorio::OutputFile> plot;
  if (!arguments.plot.empty()) {
    RequireSafeOutput(arguments.plot, tensorio::FileKind::kPlot, {arguments.kernel});
    plot.emplace(arguments.plot);
  }

  std::optional<KernelJob> job;
  std::optional<judge::Judge> kernel;
  NamedValues settings = ModelSettingsOf(arguments.device);
  RequireValues(arguments.device);
  if (!arguments.kernel.empty()) {
    judge::Settings own = job.emplace(arguments).SettingsWithMacros(arguments);
    own.types = {{contest::ToGraphType(dtype)}};
    kernel.emplace(job->submission, job->ReadProblem(arguments), own);
    kernel->Prepare(kernel->CasesFor({{judge::Shape{1}}}));
    settings = judge::Departures(kernel->problem(), own);
    settings.insert(own.macros.begin(), own.macros.end());
    ThrowOnError(contest::ToFindings(kernel->errors()));
    for (const judge::Finding& warning : kernel->warnings()) Warn(warning.message);
  }
  const auto make_evaluator = [&]() -> lab::Evaluate {
    if (kernel) return contest::EvaluatorFor(*kernel, dtype, ThrowOnError);
    return [&](std::span<const void* const> inputs, void* output, int64_t count) {
      lab::Operate(info, dtype, 1, count, inputs, output, options);
    };
  };
  const lab::Standard standard(info, options.approximate, dtype, options.accuracy,
                               ToleranceOf(arguments));
  const lab::SweepResult sweep =
      lab::Sweep(info, standard, plan, make_evaluator, ProgressBar("sweep").Callback());

  const std::string title =
      fmt::format("{} {} on {}, {}, {}{}", info.name, Name(dtype),
                  kernel ? job->submission.path() : arguments.device, StandardText(arguments),
                  plan.stride == 1 ? "every input" : fmt::format("one input in {}", plan.stride),
                  SettingsText(settings));
  if (plot) {
    plot->Write(lab::PlotErrors(sweep.profile, ValidText(title)));
    plot->Commit();
  }
  const ResultPrinter printer(info, dtype);
  Json json = printer.ToJson(sweep.errors);
  json.update({{"op", info.name},
               {"dtype", Name(dtype)},
               {"approximate", arguments.approximate},
               {"held_to", StandardText(arguments)},
               {"settings", settings},
               {"stride", plan.stride},
               {"range", {Number(sweep.lowest), Number(sweep.highest)}}});
  std::string text = fmt::format("{}: {}\n", sweep.errors.outside == 0 ? "PASS" : "FAIL", title);
  if (info.input_count == 2) {
    json["second_inputs"] = plan.second_inputs;
    text += fmt::format("with {} fixed at each of {}\n", info.inputs[1].name,
                        json["second_inputs"].dump());
  }
  text += fmt::format("{}finite results lie in [{:.9g}, {:.9g}]\nspecial values\n",
                      printer.ToText(sweep.errors), sweep.lowest, sweep.highest);
  for (const lab::SpecialValue& special : sweep.specials) {
    json["special_values"].push_back(printer.ToJson(special.result));
    json["special_values"].back()["ok"] = special.holds;
    text +=
        fmt::format("  {:<6}{}\n", special.holds ? "ok" : "WRONG", printer.ToText(special.result));
  }
  Print(arguments, json, text);
  return sweep.errors.outside == 0 ? kFine : kWrong;
}

}  // namespace ogive::cli
