add_library(ogive_core STATIC call.cpp layout.cpp names.cpp overlap.cpp)
target_include_directories(ogive_core PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
