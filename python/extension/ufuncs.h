#pragma once

#include <nanobind/nanobind.h>

namespace ogive::python {

// The NumPy ufuncs of ogive.special, by name.
nanobind::dict MakeUfuncs();

}  // namespace ogive::python
