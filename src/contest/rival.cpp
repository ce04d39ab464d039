#include "contest/rival.h"

#include <cstdlib>

#include "lab/operate.h"

namespace ogive::contest {

judge::Settings SettingsFromEnvironment() {
  const char* cache = std::getenv("ASCSIM_CACHE");
  if (cache == nullptr || *cache == '\0') {
    setenv("ASCSIM_CACHE", std::string(Name(judge::Settings::kUsualCache)).c_str(), 1);
  }
  judge::Settings settings;
  settings.model = ascsim::OptionsFromEnvironment();
  return settings;
}

std::optional<double> OurTaskMicroseconds(const OperatorInfo& info, Approximate approximate,
                                          const std::string& chip, const judge::Case& tried) {
  if (tried.cores != 0) return std::nullopt;
  const std::string device = "sim:" + chip;
  Report report;
  const Options options{
      .accuracy = Accuracy::kFast, .approximate = approximate, .device = device, .report = &report};
  const DType dtype = ToDType(tried.type);
  const int64_t count = ascsim::CountOf(tried.shape);
  const std::vector<std::byte> zeros(count * SizeOf(dtype));
  std::vector<std::byte> output(zeros.size());
  const void* inputs[kMaxInputs] = {zeros.data(), zeros.data()};
  const int64_t columns = tried.shape.empty() ? 1 : tried.shape.back();
  try {
    lab::Operate(info, dtype, 1, 0, inputs, output.data(), options);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::kUnavailable) return std::nullopt;
    throw;
  }
  lab::Operate(info, dtype, count / columns, columns, inputs, output.data(), options);
  return report.modelled.value().task_us;
}

}  // namespace ogive::contest
