#include "toolchain/source_scan.h"

#include <nlohmann/json.hpp>
#include <stdexcept>

namespace ascsim::toolchain {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelDefinition, name, qualified_name, line, is_template,
                                   stub_types, template_parameters, template_arguments, instances,
                                   structs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceScan, kernels, default_tiling)

SourceScan ScanSource(const Clang& clang, const CompileOptions::Input& source,
                      const Limits& limits) {
  Clang::Arguments command = clang.Scan(source);
  // A dependency file of this run would lack the headers that are made from its result.
  Append(command, {"-w", "-MF", "/dev/null", source.text});
  const Outcome outcome = Run({command, {}, Command::Capture::kEverything, limits});
  const auto answer = nlohmann::json::parse(outcome.output, nullptr, /*allow_exceptions=*/false);
  if (answer.is_discarded()) {
    throw std::invalid_argument("Clang " + HowItEnded(outcome, limits) + " while it read " +
                                source.text + "\n" + outcome.output);
  }
  return answer.get<SourceScan>();
}

}  // namespace ascsim::toolchain
