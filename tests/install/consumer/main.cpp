#include <cstdio>
#include <ogive/ogive.hpp>
#include <vector>

int main() {
  std::vector<float> x = {1};
  ogive::Gelu(x, x, {.device = "sim:910b"});
  std::printf("%.5f\n", x[0]);
}
