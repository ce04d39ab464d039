// Translations between ascsim's types and ours, for both sides of the kernel host.
#pragma once

#include "ascsim/finding.h"
#include "graph/types.h"
#include "ogive/ogive.hpp"

namespace ogive::lab {

inline ge::DataType GraphType(DType dtype) {
  return dtype == DType::kFloat32   ? ge::DT_FLOAT
         : dtype == DType::kFloat16 ? ge::DT_FLOAT16
                                    : ge::DT_BF16;
}

inline Finding FromModel(const ascsim::Finding& finding) {
  std::string message = finding.message;
  for (const std::string& note : finding.notes) message += "\n  " + note;
  if (!finding.fix.empty()) message += "\n  fix: " + finding.fix;
  return {std::string(Name(finding.id)), std::string(Name(finding.severity)), finding.file,
          finding.line, message};
}

}  // namespace ogive::lab
