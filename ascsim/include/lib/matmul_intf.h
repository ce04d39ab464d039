// Matmul as the vector cores' client, or, after ASCENDC_CUBE_ONLY is defined, on the cube core.
#pragma once

#include "ascsim/matmul/matmul.h"

#ifdef ASCENDC_CUBE_ONLY
#define ASCSIM_IS_CUBE_ONLY true
#else
#define ASCSIM_IS_CUBE_ONLY false
#endif

namespace AscendC {
ASCSIM_MATMUL_CLASS(Matmul, !ASCSIM_IS_CUBE_ONLY);
}

#define ASCSIM_REGISTER(registration, pipe, workspace, ...)         \
  static_cast<void>(pipe), static_cast<void>(workspace);            \
  ::ascsim::matmul::Registration registration(ASCSIM_IS_CUBE_ONLY); \
  if (!registration.Admit(__VA_ARGS__)) return
#define ASCSIM_REGISTER_NUMBERED(number, ...) \
  ASCSIM_REGISTER(ascsim_registration_##number, __VA_ARGS__)
#define ASCSIM_REGISTER_AT(line, ...) ASCSIM_REGISTER_NUMBERED(line, __VA_ARGS__)
#define REGIST_MATMUL_OBJ(...) ASCSIM_REGISTER_AT(__LINE__, __VA_ARGS__)
#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ
#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ
