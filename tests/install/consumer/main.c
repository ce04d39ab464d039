#include <ogive/ogive.h>
#include <stdio.h>

int main(void) {
  float x[] = {1};
  const int64_t shape[] = {1};
  const ogive_view view = {x, OGIVE_FLOAT32, 1, shape, NULL};
  if (ogive_gelu(&view, &view, NULL) != OGIVE_OK) {
    puts(ogive_last_error());
    return 1;
  }
  printf("%.5f\n", x[0]);
  return 0;
}
