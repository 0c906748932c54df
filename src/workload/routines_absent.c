/* routines.h, in a build without CUDA. No device passes the check, so the rest is never reached. */
#include "workload/routines.h"

// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"

Status routines_check(Error *error) {
    return FAIL(error, STATUS_NO_DEVICE, "this perfmodel was built without CUDA");
}

Status routines_check_dense(Error *error) {
    return routines_check(error);
}

Status routines_open(Device *device, Precision precision, Routines **routines, Error *error) {
    return routines_check(error);
}

void routines_close(Routines *routines) {}

Status routines_load_matrix(Routines *routines, Scope *scope, RoutineMatrix matrix, Error *error) {
    return routines_check(error);
}

Status routines_load_factors(Routines *routines, Scope *scope, RoutineMatrix factors,
                             Error *error) {
    return routines_check(error);
}

Status routines_solve_factors(Routines *routines, const Buffer *r, const Buffer *z, Error *error) {
    return routines_check(error);
}

Status routines_call(Routines *routines, const RoutineCall *call, Error *error) {
    return routines_check(error);
}
// NOLINTEND(misc-unused-parameters)
