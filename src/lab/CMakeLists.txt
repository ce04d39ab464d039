find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

add_library(ogive_lab STATIC
  accuracy/errors.cpp accuracy/plot.cpp accuracy/sweep.cpp accuracy/verify.cpp
  files/generate.cpp files/operands.cpp files/run.cpp
  bench.cpp)
target_link_libraries(ogive_lab PUBLIC ogive ogive_contract tensorio PRIVATE fmt::fmt Threads::Threads)

# All that works on a user's kernel, and so needs ascsim's compiler driver.
add_library(ogive_judge STATIC
  judge/cases.cpp judge/examiner.cpp judge/inputs.cpp judge/judge.cpp judge/timing.cpp
  judge/trial_log.cpp judge/tune.cpp
  kernel/build.cpp kernel/process.cpp kernel/protocol.cpp kernel/submission.cpp)
target_link_libraries(ogive_judge PUBLIC ogive_lab ascsim_toolchain nlohmann_json::nlohmann_json
                                  PRIVATE Threads::Threads)

add_subdirectory(kernel/host)
add_dependencies(ogive_judge ascsim_cli ogive_kernel_host)
