/* A product of host arrays: multiply_c [cuda|opencl] */
#include <stdio.h>
#include <twinkern/sgemm.h>

int main(int argc, char** argv) {
  const float a[] = {1, 4, 2, 5, 3, 6}; /* 2 by 3, column after column */
  const float b[] = {7, 9, 11, 8, 10, 12};
  float c[4];
  twinkern_context* context = NULL;
  if (twinkern_open(argc > 1 ? argv[1] : "cuda", NULL, &context) != TWINKERN_OK ||
      twinkern_sgemm(context, 'N', 'N', 2, 2, 3, 1, a, 2, b, 3, 0, c, 2) != TWINKERN_OK) {
    fprintf(stderr, "multiply: %s\n", twinkern_last_error());
    return 1;
  }
  printf("%g %g\n%g %g\n", c[0], c[2], c[1], c[3]);
  return twinkern_close(context);
}
