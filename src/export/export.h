// One operator's Ascend C kernels as a folder that owes nothing more to this project.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/operators.h"

namespace ogive::exporter {

struct Request {
  const OperatorInfo& info;
  Curve curve;
  Accuracy accuracy;
  std::vector<DType> dtypes;  // Empty: all that the kernels take.
  std::string chip;           // "910b", "950" or a SoC name, which the caller has checked.
  std::string ascsim;         // Where run.sh looks for the model if it is not on PATH.
};

struct File {
  std::string path;  // Within the folder.
  std::string text;
  bool is_executable = false;
};

// Each throws an Error if no Ascend kernel serves the request.
std::vector<File> DirectForm(const Request& request);   // kernel.asc, with run_kernel
std::vector<File> ProjectForm(const Request& request);  // op_host and op_kernel

}  // namespace ogive::exporter
