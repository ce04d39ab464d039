#include "sim/module.h"

#include <exception>
#include <optional>
#include <stdexcept>
#include <string>

#include "ascend/runtime.h"
#include "ascsim/session.h"
#include "core/names.h"

namespace ogive::sim {
namespace {

void Record(const ascsim::SessionReport& seen, Report& report) {
  report = {};
  for (const ascsim::Finding& finding : seen.findings) {
    report.findings.push_back({std::string(Name(finding.id)), std::string(Name(finding.severity)),
                               finding.file, finding.line, finding.message});
  }
  // An empty tensor is not launched, and takes no time.
  ModelledTime& total = report.modelled.emplace();
  for (const ascsim::LaunchSummary& launch : seen.launches) {
    if (!launch.time) continue;
    total.task_us += launch.time->task_us;
    total.vec_us += launch.time->vec_us;
  }
}

void Run(const Call& call, const char* chip) {
  std::optional<ascsim::Session> session;
  ascsim::SessionOptions options;
  try {
    options = ascsim::OptionsFromEnvironment();
    options.chip = chip;
    options.time = call.options.report != nullptr;
    session.emplace(options);
  } catch (const std::invalid_argument& error) {
    ThrowInvalid(error.what());
  }

  // When a launch fails, the model's finding says more than ACL's error code does.
  std::exception_ptr failure;
  try {
    const ascend::DeviceScope device(0);
    ascend::RunOnHostMemory(
        call, options.compute_values ? ascend::Transfer::kBothWays : ascend::Transfer::kNone);
  } catch (const Error&) {
    failure = std::current_exception();
  }
  const ascsim::SessionReport seen = session->TakeReport();
  if (call.options.report != nullptr) Record(seen, *call.options.report);
  for (const ascsim::Finding& finding : seen.findings) {
    if (finding.severity == ascsim::Severity::kError) {
      throw Error(ErrorCode::kKernelFault, Describe(finding));
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace
}  // namespace ogive::sim

void OgiveSimRun(const ogive::Call& call, const char* chip) { ogive::sim::Run(call, chip); }
