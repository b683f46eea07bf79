/* This header offers twinkern's tuned SGEMM to C and Fortran, on CUDA or OpenCL. Link with
 * -ltwinkern_sgemm.
 *
 * Matrices are column-major, and the arguments mean what they do in BLAS. No call aborts or throws:
 * each returns one of the codes below. Calls may come from any thread, and run one at a time. */
#ifndef TWINKERN_SGEMM_H
#define TWINKERN_SGEMM_H

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

#define TWINKERN_OK 0
#define TWINKERN_INVALID_ARGUMENT 1 /* A closed or destroyed handle is also invalid. */
#define TWINKERN_UNAVAILABLE 2      /* There is no such device, or no compiler for it. */
#define TWINKERN_OUT_OF_MEMORY 3
#define TWINKERN_FAILED 4 /* The driver or the device failed. Close the context. */

/* NOLINTBEGIN(readability-identifier-naming): these are names for C */
typedef struct twinkern_context twinkern_context;
typedef struct twinkern_matrix twinkern_matrix;
/* NOLINTEND(readability-identifier-naming) */

/* Returns why this thread's last call failed, or "" if it did not. The text is valid until the
 * thread's next call. */
const char* twinkern_last_error(void);

/* `api` is "cuda" or "opencl". `device` is as for --cuda-device and --opencl-device; NULL or ""
 * selects a GPU, or the CPU where there is no GPU. */
int twinkern_open(const char* api, const char* device, twinkern_context** context);
/* Closing a context also destroys its matrices. */
int twinkern_close(twinkern_context* context);
/* The name is valid until the context is closed. */
int twinkern_device_name(twinkern_context* context, const char** name);

/* Computes C = alpha op(A) op(B) + beta C on host arrays. Each call allocates device memory, copies
 * the arrays, and frees the memory. */
int twinkern_sgemm(twinkern_context* context, char transa, char transb, int m, int n, int k,
                   float alpha, const float* a, int lda, const float* b, int ldb, float beta,
                   float* c, int ldc);

/* Creates a matrix of zeros that stays on the device. */
int twinkern_matrix_create(twinkern_context* context, int rows, int columns,
                           twinkern_matrix** matrix);
int twinkern_matrix_destroy(twinkern_matrix* matrix);
/* Setting and getting a matrix wait for all earlier products, and are complete when they return. */
int twinkern_matrix_set(twinkern_matrix* matrix, const float* values, int ld);
int twinkern_matrix_get(twinkern_matrix* matrix, float* values, int ld);

/* Computes C = alpha op(A) op(B) + beta C on matrices of one context. The call may return before
 * the device has finished. C may be A or B. */
int twinkern_sgemm_resident(char transa, char transb, float alpha, twinkern_matrix* a,
                            twinkern_matrix* b, float beta, twinkern_matrix* c);
int twinkern_synchronize(twinkern_context* context);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
