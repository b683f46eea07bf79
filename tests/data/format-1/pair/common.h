#include "shift.h"
typedef struct {
  int n;
  float weights[2];
} Job;
