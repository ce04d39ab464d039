#include "toolchain/safe_outputs.h"

#include "tensorio/overwrite.h"

namespace ascsim::toolchain {

void RequireSafeOutputs(const CompileOptions& options) {
  using Goal = CompileOptions::Goal;
  using tensorio::FileKind;
  std::vector<std::string> inputs;
  std::string_view previous;
  for (const CompileOptions::Input& input : options.inputs) {
    // In `-l m -o m`, the first is no file.
    if (previous != "-l" && previous != "-L") inputs.push_back(input.text);
    previous = input.text;
  }
  if (!options.output.empty() && options.goal != Goal::kSyntax) {
    const bool is_text = options.goal == Goal::kText || options.goal == Goal::kAssembly;
    RequireSafeOutput(options.output, is_text ? FileKind::kCompilerText : FileKind::kProgram,
                      inputs);
  }
  const std::vector<std::string>& flags = options.preprocessor_flags;
  for (size_t at = 0; at + 1 < flags.size(); ++at) {
    if (flags[at] == "-MF") RequireSafeOutput(flags[at + 1], FileKind::kCompilerText, inputs);
  }
}

}  // namespace ascsim::toolchain
