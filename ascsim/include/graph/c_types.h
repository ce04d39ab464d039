// Data types and formats as plain C names. Tiling-key headers use them, and leave it to the host
// source to include register/op_def_registry.h first.
#pragma once

#include <cstdint>

#include "ascsim/op/code_tables.h"

#define ASCSIM_ENUMERATOR(name, code, ...) C_##name = (code),
enum C_DataType : uint8_t { ASCSIM_DATA_TYPES(ASCSIM_ENUMERATOR) };
enum C_Format : uint8_t { ASCSIM_FORMATS(ASCSIM_ENUMERATOR) };
#undef ASCSIM_ENUMERATOR
