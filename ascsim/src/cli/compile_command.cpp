#include "cli/compile_command.h"

#include <fmt/format.h>
#include <unistd.h>

#include "system/errors.h"
#include "toolchain/compiler.h"

namespace ascsim::cli {
namespace {

constexpr const char* kHelp =
    R"(Build Ascend C to run on the model, and refuse what the vendor's compiler would.
Usage: ascsim cc SOURCE... --npu-arch=dav-2201|dav-3510 [-o PROGRAM] [FLAG...]

Sources end in .asc, .cce, .cpp, .cc or .cxx; .c files, objects and libraries may come along.

  --npu-arch=ARCH              dav-2201 (Ascend 910B) or dav-3510 (Ascend 950)
  --npu-soc=NAME               Take the architecture from a chip, such as Ascend910B3
  --cann=RELEASE               8.5, 9.0, 9.1 or 9.2 (default): whose calls and rules hold
  -c, -shared, -lib, -E        Make an object, a shared or static library, or plain C++
  --cce-auto-sync=off          Check the kernel without the barriers that bisheng inserts
  --cce-simd-vf-fusion=true    Time the kernel with neighbouring vector functions merged
  --cce-disable-asc-reserved-ubuf, --cce-disable-vf-stack-reserved-ubuf
                               Free the reserved parts of the Unified Buffer
  --run-mode=npu|cpu|sim       All run on the model; cpu defines ASCENDC_CPU_DEBUG, and only warns
  --launch-headers=DIR         Write and use the aclrtlaunch_NAME.h of ACLRT_LAUNCH_KERNEL
  -g                           Debug with gdb; this builds at -O0 unless you give an -O
  -fsanitize=address           Add AddressSanitizer
  -v                           Show the commands that were run

Other flags (-D, -I, -O, -l, -MD, -W...) go to Clang. Flags that only steer code generation for a
card are accepted and ignored. ASCSIM_CXX names another copy of Clang, and ASCSIM_CXX_LAUNCHER a
wrapper such as ccache.

Exit status: 0 built; 1 the source has errors; 2 bad usage; 3 it needs something not modelled.

Example: ascsim cc add.asc --npu-arch=dav-2201 -o add && ascsim run ./add
)";

}  // namespace

int ShowResult(const toolchain::CompileResult& result) {
  fmt::print(stderr, "{}", result.diagnostics);
  for (const Finding& finding : result.not_modelled) fmt::print(stderr, "{}", Describe(finding));
  return result.status;
}

int CompileCommand(std::vector<std::string> arguments) {
  for (const std::string& argument : arguments) {
    const bool wants_help = argument == "--help" || argument == "-help" || argument == "-h";
    if (wants_help || argument == "--version") {
      fmt::print("{}", wants_help ? kHelp : "ascsim " ASCSIM_VERSION "\n");
      return kExitFine;
    }
  }
  if (isatty(STDERR_FILENO) != 0) arguments.insert(arguments.begin(), "-fdiagnostics-color=always");
  return ShowResult(toolchain::Compile(arguments));
}

}  // namespace ascsim::cli
