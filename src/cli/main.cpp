// The `ogive` command line: what each command takes, and how failures become exit statuses.
#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "contest/problem.h"
#include "core/names.h"
#include "tensorio/command_line.h"
#include "tensorio/tensor.h"

namespace ogive::cli {
namespace {

using Handler = int (*)(const Arguments&);

std::string OperatorList(std::span<const OperatorInfo> operators) {
  std::string list;
  for (const OperatorInfo& info : operators) {
    if (info.output_count != 1) continue;
    list.append(list.empty() ? "" : "\n").append(info.name);
    list.append(" (").append(InputNames(info)).append(")");
  }
  return list;
}

// Declares one command. The flags that several commands share are written here once.
class Command {
 public:
  enum class Times : uint8_t { kOnce, kRepeated };

  Command(CLI::App& program, Arguments& arguments, const char* name, const char* summary,
          const char* examples)
      : app_(*program.add_subcommand(name, summary)), arguments_(arguments) {
    app_.footer(std::string("Examples:\n") + examples);
    app_.add_flag("--json", arguments.json, "Print one JSON object instead of text");
  }

  CLI::App* operator->() { return &app_; }

  template <class T>
  CLI::Option* Add(const char* name, T& value, const char* placeholder, const std::string& help) {
    CLI::Option* option = app_.add_option(name, value, help)->type_name(placeholder);
    if (std::is_integral_v<T>) option->check(tensorio::CheckDecimal);
    return option->get_name() == "--note" ? option : option->check(tensorio::CheckNotEmpty);
  }

  // A flag whose every use takes exactly one value, so that it never swallows a file name.
  template <class T>
  CLI::Option* AddList(const char* name, std::vector<T>& values, const char* placeholder,
                       const std::string& help, Times times) {
    CLI::Option* option =
        Add(name, values, placeholder, help)->expected(1)->allow_extra_args(false);
    return times == Times::kRepeated ? option->take_all() : option;
  }

  CLI::Option* Operator(const char* name = "OP",
                        std::span<const OperatorInfo> operators = kElementwiseOperators) {
    Add("--approximate", arguments_.approximate, "none|tanh",
        "Which GELU the fused operators apply");
    return Add(name, arguments_.op, "", OperatorList(operators))->required();
  }

  CLI::Option* Device(const char* default_name = "cpu") {
    return Add(
        "--device", arguments_.device, "D",
        std::string("cpu, cuda, ascend, sim:910b, sim:950, or sim: and a SoC name (default: ") +
            default_name + ")");
  }

  CLI::Option* Accuracy() {
    return Add("--accuracy", arguments_.accuracy, "A",
               "fast (1e-4, absolute near zero), standard (5e-7; default) or precise (2 to 4 ULP)");
  }

  CLI::Option* DType(const char* help, Times times = Times::kOnce) {
    return AddList("--dtype", arguments_.dtypes, "f32|f16|bf16|f64", help, times);
  }

  CLI::Option* Shape(const char* help, Times times = Times::kOnce) {
    return AddList("--shape", arguments_.shapes, "256,32", help, times);
  }

  void Threads() {
    Add("--threads", arguments_.threads, "N", "The most CPU threads to use (default: all cores)")
        ->check(CLI::Range(1, 1024));
  }

  void TensorFiles(const char* name, const char* help) {
    Add(name, arguments_.files, "", help)->required();
    DType("The type of raw .bin files, and of bfloat16 in .npy");
    Shape("The shape of raw .bin files (default: one row)");
    AddList("--tensor", arguments_.tensors, "NAME",
            "The tensor to take from a .safetensors file; repeat it for each input",
            Times::kRepeated);
  }

  void AccuracyOrTolerance() {
    Accuracy()
        ->excludes(Add("--rtol", arguments_.rtol, "R",
                       "Allow atol + rtol * abs(want) instead of a tier's bound"))
        ->excludes(Add("--atol", arguments_.atol, "A", "Whichever of the two is left out is 0"));
  }

  CLI::Option* Kernel(const char* name) {
    return Add(name, arguments_.kernel, "PATH",
               "A contest folder, a kernel.asc with run_kernel, or an op_host/op_kernel project");
  }

  // How a user's kernel is built and run.
  std::vector<CLI::Option*> KernelSettings(const char* values, const char* help) {
    return {Add("--chip", arguments_.chip, "C", "910b (default), 950, or a SoC name"),
            Add("--cann", arguments_.cann, "V",
                "Refuse what this release of CANN refuses: 8.5, 9.0, 9.1 or 9.2"),
            AddList("-D", arguments_.defines, values, help, Times::kRepeated),
            Add("--numerics", arguments_.numerics, "MODE",
                "worst-case puts Exp, Ln and Div at the edge of their error allowance")
                ->check(CLI::IsMember({"nominal", "worst-case"})),
            Add("--time-limit", arguments_.time_limit, "SECONDS",
                "CPU time after which a short launch counts as hung (default: 5)")
                ->check(CLI::Range(0.1, 86400.0))};
  }

  // What a folder lacks.
  std::vector<CLI::Option*> ProblemOptions() {
    return {
        Add("--problem", arguments_.problem, "PATH", "A problem.json, or another folder's problem"),
        Add("--reference", arguments_.reference, "FILE.py[:FUNCTION]",
            "The reference, which is called as impl(*inputs, **attributes)"),
        AddList("--input", arguments_.inputs, "SHAPE[:T[:LO,HI]]",
                "An input of the listed case, or none; one for each, in order", Times::kRepeated),
        AddList("--attr", arguments_.attributes, "NAME=VALUE",
                "Give an attribute, and keep it from being varied; repeatable", Times::kRepeated),
        Add("--rtol", arguments_.rtol, "R", "An element may be off by atol + rtol * abs(want)"),
        Add("--atol", arguments_.atol, "A", "See --rtol"),
        Add("--tol", arguments_.share, "SHARE", "The share of an output's elements that may miss")
            ->check(CLI::Range(0.0, 1.0)),
        Add("--longest", arguments_.longest, "N", "The longest axis that the statement allows")
            ->check(CLI::Range(1, 1 << 26))
            ->excludes("--shape"),
        Add("--python", arguments_.python, "PROGRAM", "Runs the reference (default: python3)")};
  }

  void Trial(const char* shape_help) {
    Kernel("PATH")->required();
    CLI::Option* op = Operator("--op")->required(false);
    op->description("One of our operators, in place of the folder's own problem:\n" +
                    op->get_description());
    app_.get_option("--approximate")->needs(op);
    DType("Repeatable; f16/i32 types several operands (default: the problem's)", Times::kRepeated)
        ->type_name("T");
    CLI::Option* shape = Shape(shape_help, Times::kRepeated);
    Add("--cores", arguments_.cores, "N", "Offer the kernel only N cores")
        ->check(CLI::Range(1, 1024))
        ->needs(shape);
    Add("--case", arguments_.listed_case, "N", "The listed case that gives all but the shape")
        ->check(CLI::Range(1, 1 << 20))
        ->needs(shape)
        ->excludes(op);
    for (CLI::Option* option : ProblemOptions()) option->excludes(op)->group("The problem");
    Add("--note", arguments_.note, "TEXT", "Keep this with the trial in the log");
    Log();
  }

  void Log() {
    Add("--log", arguments_.log, "FILE", "The trial log (default: ogive-trials.jsonl)");
  }

  void Output(const char* placeholder, const char* help) {
    Add("-o,--output", arguments_.output, placeholder, help)->required();
  }

 private:
  CLI::App& app_;
  Arguments& arguments_;
};

void DeclareRun(Command& command, Arguments&) {
  command.Operator("OP", kOperators);
  command.TensorFiles("INPUT", "The operator's inputs: .npy, .safetensors or raw .bin");
  command.Output("FILE", "The result, in the format of its extension. It may be an input");
  command.Device();
  command.Accuracy();
  command.Threads();
}

void DeclareGen(Command& command, Arguments& arguments) {
  command.Output("FILE", "A .npy, .safetensors or raw .bin file");
  command.Shape("The tensor's shape; '()' is 0-d")->required();
  command.DType("(default: f32)");
  command.Add("--dist", arguments.distribution, "DIST",
              "normal (default), uniform:LO,HI, or edges: special values and every magnitude");
  command.Add("--seed", arguments.seed, "N", "The same seed gives the same file (default: 0)")
      ->check(CLI::NonNegativeNumber.description(""));
}

void DeclareVerify(Command& command, Arguments&) {
  command.Operator("OP", kOperators);
  command.TensorFiles("FILE", "The operator's inputs, then the output to check");
  command.AccuracyOrTolerance();
}

void DeclareJudge(Command& command, Arguments& arguments) {
  command.Trial(
      "Try this shape instead of the judge's own; repeatable. 8,1..100 is a range, and "
      "8,32/32 shapes two inputs");
  CLI::Option* listed =
      command->add_flag("--listed", arguments.only_listed, "Try only the problem's listed cases");
  listed->excludes("--op")->excludes("--shape")->excludes("--longest");
  command.Add("--against", arguments.against, "PATH", "Compare times with another version");
  command.Add("--page", arguments.page, "FILE.html",
              "Write the verdicts as a page, which draws the wrong elements");
  command.KernelSettings("NAME=VALUE", "Define a macro of the kernel's; repeatable");
  CLI::Option* editor =
      command->add_flag("--compile-commands", arguments.writes_compile_commands,
                        "Only write a compile_commands.json for clangd, beside the sources");
  for (CLI::Option* option : command->get_options()) {
    constexpr std::string_view kUsed[] = {
        "PATH", "--compile-commands", "--chip", "--cann", "-D", "--json", "--help"};
    if (std::ranges::count(kUsed, option->get_name()) == 0) option->excludes(editor);
  }
}

void DeclareTune(Command& command, Arguments& arguments) {
  command.Trial(
      "A size to tune for; repeatable (default: the listed cases, or with --op 2^10, 2^14, 2^18 "
      "and 2^22)");
  command
      .Add("--require", arguments.required, "VERDICT",
           "What a variant must pass. passes_listed is the contest's rule on the timed cases alone "
           "(default: correct)")
      ->check(CLI::IsMember({"passes_listed", "passes_judge", "correct"}));
  command.KernelSettings("NAME=V1,V2", "A macro and its values; every combination is tried");
  command->get_option("-D")->required();
  command.Threads();
}

void DeclareLog(Command& command, Arguments& arguments) {
  CLI::Option* path =
      command.Kernel("PATH")->description("Show only the trials of this source as it is now");
  CLI::Option* last = command.Add("--last", arguments.last, "N", "Show only the last N")
                          ->check(CLI::PositiveNumber);
  CLI::Option* diff = command.AddList("--diff", arguments.diffed, "N",
                                      "Compare trial N's source with PATH; or give it twice",
                                      Command::Times::kRepeated);
  CLI::Option* restore =
      command.Add("--restore", arguments.restored, "N", "Write trial N's source into -o DIR");
  restore->needs(command
                     .Add("-o,--output", arguments.output, "DIR",
                          "A file there that differs is never replaced")
                     ->needs(restore));
  CLI::Option* trial = command.Add("--trial", arguments.trial, "N",
                                   "Record what the contest's own judge said of trial N");
  trial->needs(
      command.Add("--result", arguments.real_status, "TEXT", "Such as Accepted")->needs(trial));
  command
      .AddList("--us", arguments.real_times, "T1,T2", "Its time for each case",
               Command::Times::kRepeated)
      ->delimiter(',')
      ->check(CLI::Range(0.0, 1e12))
      ->needs(trial);
  command.Add("--score", arguments.real_score, "S", "Its score")
      ->check(CLI::Range(0.0, 1e6))
      ->needs(trial);
  for (CLI::Option* action : {diff, restore, trial})
    action->check(CLI::PositiveNumber)->excludes(last);
  restore->excludes(diff)->excludes(path);
  trial->excludes(diff)->excludes(restore)->excludes(path);
  command.Log();
}

void DeclareSweep(Command& command, Arguments& arguments) {
  command.Operator();
  CLI::Option* kernel = command.Kernel("--kernel")->excludes(command.Device());
  for (CLI::Option* option :
       command.KernelSettings("NAME=VALUE", "Define a macro of the kernel's")) {
    option->needs(kernel);
  }
  command.DType("(default: f32)");
  command.AccuracyOrTolerance();
  command
      .Add("--stride", arguments.stride, "N",
           "Try only every Nth bit pattern, and the edge values; an odd N is best")
      ->check(CLI::Range(uint64_t{1}, uint64_t{1} << 32));
  command.AddList("--second", arguments.second_inputs, "V",
                  "A value at which to fix a second input; repeatable", Command::Times::kRepeated);
  command.Add("--plot", arguments.plot, "FILE.svg", "Draw the error against x");
  command.Threads();
}

void DeclareBench(Command& command, Arguments& arguments) {
  command.Operator()->required(false);
  command.Device("all");
  command.DType("(default: f32)");
  command.Accuracy();
  command.Shape("A size to time; repeatable (default: 65536 and 4194304)",
                Command::Times::kRepeated);
  command.Threads();
  command->preparse_callback([&](std::size_t) {
    arguments.op = "gelu";
    arguments.device = "all";
  });
}

void DeclareExport(Command& command, Arguments& arguments) {
  command.Operator();
  command
      .Add("--form", arguments.form, "direct|project",
           "direct: a kernel.asc with run_kernel; project: op_host and op_kernel")
      ->check(CLI::IsMember({"direct", "project"}).description(""))
      ->required();
  command.Output("DIR", "The folder to fill. A file there that differs is never replaced");
  command.Add("--chip", arguments.chip, "C", "910b (default), 950 or a SoC name");
  command->preparse_callback([&](std::size_t) { arguments.chip = "910b"; });
  command.Accuracy();
  command.DType("A type to serve; repeatable (default: f32, f16 and bf16)",
                Command::Times::kRepeated);
}

struct CommandEntry {
  const char* name;
  const char* summary;
  const char* examples;
  void (*declare)(Command&, Arguments&);
  Handler handler;
};

constexpr CommandEntry kCommands[] = {
    {"run", "Apply an operator to tensor files",
     "  ogive run gelu x.npy -o y.npy\n"
     "  ogive run erf x.bin --dtype f16 -o y.bin --device sim:910b",
     DeclareRun, RunCommand},
    {"gen", "Write a tensor of test data",
     "  ogive gen -o x.npy --shape 256,32 --dist uniform:-3,3", DeclareGen, GenCommand},
    {"verify", "Check a result against the reference",
     "  ogive verify gelu x.npy y.npy\n"
     "  ogive verify erf x.bin y.bin --dtype f16 --rtol 1e-3 --atol 1e-3",
     DeclareVerify, VerifyCommand},
    {"sweep", "Check an operator at every input of a type",
     "  ogive sweep gelu --dtype f16 --device sim:910b --plot error.svg\n"
     "  ogive sweep erf --accuracy precise --stride 1021\n"
     "  ogive sweep gelu --kernel kernel.asc --accuracy fast",
     DeclareSweep, SweepCommand},
    {"export", "Write an operator's Ascend C kernels as a folder of their own",
     "  ogive export gelu --form direct --accuracy fast -o gelu\n"
     "  ogive export erf --form project --chip 950 --dtype f32 -o erf",
     DeclareExport, ExportCommand},
    {"judge", "Check and time your Ascend C kernel as the contest would, and on the whole line",
     "  ogive judge downloaded_template/\n"
     "  ogive judge project/ --reference ref.py --input 8,64:f16:-2,2 --attr axis=1\n"
     "  ogive judge kernel.asc --op gelu --shape 1..1024\n"
     "  ogive judge new/ --op erf --dtype f32 --shape 4096 --against old/",
     DeclareJudge, JudgeCommand},
    {"tune", "Search a kernel's compile-time parameters on the model",
     "  ogive tune kernel.asc --op gelu -D TILE=1024,2048,4096 -D BUFFERS=1,2", DeclareTune,
     TuneCommand},
    {"log", "Show what judge and tune have tried in this folder",
     "  ogive log --last 10\n  ogive log kernel.asc --diff 3\n  ogive log --restore 3 -o old\n"
     "  ogive log --trial 3 --result Accepted --us 2.96,3.96 --score 84.68",
     DeclareLog, LogCommand},
    {"bench", "Time an operator on each device, beside a plain copy",
     "  ogive bench\n  ogive bench erf --device cpu --shape 4096 --threads 1", DeclareBench,
     BenchCommand},
    {"devices", "List the devices, and say why any is absent", "  ogive devices --json",
     [](Command&, Arguments&) {}, DevicesCommand},
};

int Execute(Handler handler, const Arguments& arguments) {
  try {
    return handler(arguments);
  } catch (const Error& error) {
    return Fail(arguments, static_cast<int>(error.code()), error.what());
  } catch (const contest::judge::LoadFailure& error) {
    return Fail(arguments, kWrong, error.what());
  } catch (const tensorio::FileError& error) {
    return Fail(arguments, kBadInput, error.what());
  } catch (const std::invalid_argument& error) {
    return Fail(arguments, kBadInput, error.what());
  } catch (const std::bad_alloc&) {
    return Fail(arguments, kUnavailable, "out of memory");
  } catch (const std::exception& error) {
    return Fail(arguments, kUnavailable, error.what());
  }
}

int Main(int argc, char** argv) {
  Arguments arguments;
  CLI::App program("Fast and correct GELU and Erf on the CPU, CUDA and Ascend", "ogive");
  program.set_version_flag("--version", "ogive " + std::string(Version()));
  program.add_flag("--json", arguments.json)->group("");
  program.footer(
      "Exit status: 0 fine; 1 a wrong result or a kernel fault; 2 bad usage or input;\n"
      "3 not available here, or not modelled. Ascend times on sim: devices are modelled.");
  program.require_subcommand(0, 1);
  for (const CommandEntry& entry : kCommands) {
    Command command(program, arguments, entry.name, entry.summary, entry.examples);
    entry.declare(command, arguments);
  }
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return program.exit(request);
  } catch (const CLI::ParseError& error) {
    const auto chosen = program.get_subcommands();
    arguments.json = std::find(argv, argv + argc, std::string_view("--json")) != argv + argc;
    return Fail(arguments, kBadInput,
                error.what() +
                    ("; see `ogive " + (chosen.empty() ? "" : chosen[0]->get_name() + " ")) +
                    "--help`");
  }
  for (const CommandEntry& entry : kCommands) {
    if (program.got_subcommand(entry.name)) return Execute(entry.handler, arguments);
  }
  std::cerr << program.help();
  return kBadInput;
}

}  // namespace
}  // namespace ogive::cli

int main(int argc, char** argv) {
  tensorio::PrepareStandardStreams();
  const int status = ogive::cli::Main(argc, argv);
  try {
    tensorio::FinishStandardOutput();
    return status;
  } catch (const tensorio::FileError& error) {
    return ogive::cli::Fail({}, ogive::cli::kBadInput, error.what());
  }
}
