/* The devices that kernel tests run on. */
#ifndef PERFMODEL_TESTS_DEVICES_H
#define PERFMODEL_TESTS_DEVICES_H

#include "unit.h"

#include "workload/workload.h"

/* Calls `test` on host, host-mt and the first OpenCL device. If that is a processor, it is also
 * driven as a GPU would be, so that both halves of every kernel are run. */
void for_each_device(void (*test)(Device *device));
/* The same without the host; the test is skipped if there is no OpenCL. */
void for_opencl_device(void (*test)(Device *device));

/* A shipped model's workload, set up as `run` would. `settings` is like "precision=f32 jacobi=1".
 */
typedef struct {
    Model *model;
    Settings settings;
    Counts counts;
    Workload workload;
} Job;

Status job_start(Job *job, Device *device, const char *model, const char *settings, double n,
                 const Matrix *matrix);
/* The same, with a preconditioner of that matrix. */
Status job_start_with(Job *job, Device *device, const char *model, const char *settings, double n,
                      const Matrix *matrix, const Preconditioner *preconditioner);
void job_end(Job *job);
/* Parses Matrix Market text. */
Status matrix_from_text(const char *text, Matrix *matrix);
/* Its first and last rows and columns are full, so a GPU goes by tiles. */
void arrow_matrix(Matrix *matrix);

/* Checks a preconditioned solver's result and counts, and returns the launches of an iteration. */
double precondition_and_count(Device *device, const char *model, const char *settings,
                              const Matrix *matrix, Precond kind);
double precondition_generated(Device *device, const char *model, const char *settings, size_t n,
                              size_t per_row, Precond kind);

#endif
