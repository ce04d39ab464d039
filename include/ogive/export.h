#pragma once

#define OGIVE_API __attribute__((visibility("default")))
