add_library(ascsim_system STATIC files.cpp interrupts.cpp process.cpp shortage.cpp)
target_include_directories(ascsim_system PUBLIC ..)
target_link_libraries(ascsim_system PUBLIC tensorio fmt::fmt Threads::Threads)
