add_library(ogive_contract STATIC contract.cpp reference.cpp)
target_link_libraries(ogive_contract PUBLIC ogive_core)
