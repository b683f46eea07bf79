#define SHIFT 3
