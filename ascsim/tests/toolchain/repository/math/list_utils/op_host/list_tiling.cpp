#include <cstdint>

int64_t Doubled(int64_t value) { return 2 * value; }
