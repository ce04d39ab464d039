#pragma once

// Marks the functions of a hand-written aclnn interface.
#define ACLNN_API __attribute__((visibility("default")))
