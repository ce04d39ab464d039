// `ogive run`, `gen` and `verify`.
#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/progress_bar.h"
#include "core/names.h"
#include "lab/accuracy/verify.h"
#include "lab/files/run.h"
#include "ogive/threads.hpp"
#include "tensorio/command_line.h"

namespace ogive::cli {

int RunCommand(const Arguments& arguments) {
  const OperatorInfo& info = ParseOperator(arguments.op);
  Report report;
  Options options = OptionsOf(arguments);
  options.report = &report;
  RequireValues(arguments.device);
  const NamedValues settings = ModelSettingsOf(arguments.device);
  lab::Operands operands(info, arguments.files, FileOptionsOf(arguments));
  SetNumThreads(arguments.threads);
  const double seconds = lab::RunOnFiles(info, operands, arguments.output, options,
                                         ProgressBar(arguments.op).Callback());

  Json json = {{"op", info.name},
               {"device", arguments.device},
               {"accuracy", arguments.accuracy},
               {"approximate", arguments.approximate},
               {"settings", settings},
               {"dtype", Name(operands.dtype())},
               {"shape", operands.shape()},
               {"elements", operands.count()},
               {"output", arguments.output},
               {"compute_seconds", seconds},
               {"findings", ToJson(report.findings)}};
  std::string time = fmt::format("{:.3f} ms of computing", seconds * 1e3);
  if (report.modelled) {
    json["modelled"] = {{"task_us", report.modelled->task_us}, {"vec_us", report.modelled->vec_us}};
    time = fmt::format("modelled task time {:.2f} us, vector time {:.2f} us",
                       report.modelled->task_us, report.modelled->vec_us);
  }
  Print(arguments, json,
        fmt::format("{}{} of {} {} on {}, {}{}: wrote {}; {}\n", ToText(report.findings), info.name,
                    Name(operands.dtype()), ShapeText(operands.shape()), arguments.device,
                    arguments.accuracy, SettingsText(settings), arguments.output, time));
  return kFine;
}

int GenCommand(const Arguments& arguments) {
  const std::vector<int64_t> shape = tensorio::ParseShape(arguments.shapes[0]);
  const DType dtype = DTypeOf(arguments);
  lab::GenerateFile(arguments.output, shape, dtype, ParseDistribution(arguments.distribution),
                    arguments.seed, ProgressBar("gen").Callback());
  Print(arguments,
        {{"output", arguments.output},
         {"shape", shape},
         {"dtype", Name(dtype)},
         {"dist", arguments.distribution},
         {"seed", arguments.seed}},
        fmt::format("wrote {}: {} {}, {}, seed {}\n", arguments.output, Name(dtype),
                    ShapeText(shape), arguments.distribution, arguments.seed));
  return kFine;
}

int VerifyCommand(const Arguments& arguments) {
  const OperatorInfo& info = ParseOperator(arguments.op);
  const std::size_t inputs = arguments.files.size() - 1;
  if (inputs < info.least_inputs() || inputs > info.input_count) {
    ThrowInvalid(fmt::format("verify {} takes {} and then the output, but got {} file(s)",
                             info.name, InputNames(info), arguments.files.size()));
  }
  const Options options = OptionsOf(arguments);
  const std::optional<lab::Tolerance> tolerance = ToleranceOf(arguments);
  const std::string held_to = StandardText(arguments);
  lab::Operands operands(info, std::span(arguments.files).first(inputs), FileOptionsOf(arguments));
  if (operands.count() == 0) {
    ThrowInvalid(arguments.files.back() + " would have no element, so there is nothing to check");
  }
  const lab::Standard standard(info, options.approximate, operands.dtype(), options.accuracy,
                               tolerance);
  const lab::ErrorSummary errors = lab::VerifyFiles(info, operands, arguments.files.back(),
                                                    standard, ProgressBar("verify").Callback());

  const ResultPrinter printer(info, operands.dtype(), operands.shape());
  Json json = printer.ToJson(errors);
  json.update({{"op", info.name},
               {"approximate", arguments.approximate},
               {"held_to", held_to},
               {"dtype", Name(operands.dtype())},
               {"shape", operands.shape()}});
  Print(arguments, json,
        fmt::format("{}: {} {} {} of {} {} to {}\n{}", errors.outside == 0 ? "PASS" : "FAIL",
                    arguments.files.back(), errors.outside == 0 ? "is" : "is not", info.name,
                    Name(operands.dtype()), ShapeText(operands.shape()), held_to,
                    printer.ToText(errors)));
  return errors.outside == 0 ? kFine : kWrong;
}

}  // namespace ogive::cli
