# Finds a Clang with the headers that its plug-ins need, and sets ASCSIM_CLANG,
# ASCSIM_CLANG_VERSION (the major one) and ASCSIM_CLANG_INCLUDE_DIR. The vendor's compiler is a
# Clang 15, so the nearest version is preferred. -DASCSIM_LLVM_CONFIG=PATH chooses another.
function(ascsim_ask_llvm result program question)
  execute_process(COMMAND ${program} ${question} OUTPUT_VARIABLE answer ERROR_QUIET
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(${result} "${answer}" PARENT_SCOPE)
endfunction()

function(ascsim_has_clang result program)
  ascsim_ask_llvm(version ${program} --version)
  ascsim_ask_llvm(headers ${program} --includedir)
  ascsim_ask_llvm(programs ${program} --bindir)
  if(version VERSION_LESS 15 OR NOT EXISTS "${programs}/clang++" OR
     NOT EXISTS "${headers}/clang/Sema/Sema.h" OR NOT EXISTS "${headers}/llvm/IR/Module.h")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

find_program(ASCSIM_LLVM_CONFIG VALIDATOR ascsim_has_clang
             NAMES llvm-config-15 llvm-config-16 llvm-config-17 llvm-config-18 llvm-config-19
                   llvm-config-20 llvm-config-21 llvm-config-22 llvm-config)
if(ASCSIM_LLVM_CONFIG)
  ascsim_ask_llvm(ASCSIM_CLANG_INCLUDE_DIR ${ASCSIM_LLVM_CONFIG} --includedir)
  ascsim_ask_llvm(ASCSIM_CLANG ${ASCSIM_LLVM_CONFIG} --bindir)
  string(APPEND ASCSIM_CLANG /clang++)
  ascsim_ask_llvm(ASCSIM_CLANG_VERSION ${ASCSIM_LLVM_CONFIG} --version)
  string(REGEX MATCH "^[0-9]+" ASCSIM_CLANG_VERSION ${ASCSIM_CLANG_VERSION})
endif()

set(ASCSIM_CLANG_PACKAGES "clang-15 libclang-15-dev llvm-15-dev")
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(ClangForPlugins REQUIRED_VARS ASCSIM_CLANG
  REASON_FAILURE_MESSAGE "Install Clang 15 or later: apt-get install ${ASCSIM_CLANG_PACKAGES}")
