find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

add_library(ogive_lab STATIC
  accuracy/errors.cpp accuracy/plot.cpp accuracy/sweep.cpp accuracy/verify.cpp
  files/generate.cpp files/operands.cpp files/run.cpp
  bench.cpp)
target_link_libraries(ogive_lab PUBLIC ogive ogive_contract tensorio PRIVATE fmt::fmt Threads::Threads)
