// An export's arithmetic, written out call by call, with numbers in place of templates.
#pragma once

#include <string>
#include <vector>

#include "ascend/catalog.h"

namespace ogive::exporter {

// How each party spells a type.
struct TypeNames {
  const char* element;  // Starts the names in an export: Float32Operator.
  const char* device;
  const char* graph;
  int contest_code;
};

TypeNames NamesOf(ascend::Element element);

// For each kernel, the struct that the pipeline takes; they differ in their element types alone.
std::string ListOperators(const std::vector<ascend::KernelId>& kernels,
                          ascend::Architecture architecture);

// The shortest C++ literal that reads back as `value`.
std::string FloatLiteral(float value);

}  // namespace ogive::exporter
