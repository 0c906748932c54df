/* The library that NVIDIA's driver loads from CUDA_INJECTION64_PATH. The driver's calls come from
 * CUPTI's callbacks, and the device's work from its activity records. */
#ifndef PERFMODEL_CAPTURE_CUDA_INJECTED_H
#define PERFMODEL_CAPTURE_CUDA_INJECTED_H

#include "capture/writer.h"
#include "device/library.h"

#include <cupti.h>

// clang-format off
#define CUPTI_CALLS(X) \
    X(cuptiSubscribe) X(cuptiEnableCallback) X(cuptiGetCallbackName) X(cuptiGetResultString) \
    X(cuptiGetTimestamp) X(cuptiActivityRegisterCallbacks) X(cuptiActivityEnable) \
    X(cuptiActivityDisable) X(cuptiActivityGetNextRecord) X(cuptiActivityFlushAll)
// clang-format on

typedef struct {
    CUPTI_CALLS(LIBRARY_POINTER)
} Cupti;

extern Cupti cupti;
extern Record *shared;

/* What the driver calls. It returns 1 whatever happens, so that the program goes on. */
__attribute__((visibility("default"))) int InitializeInjection(void); // NOLINT(readability-*)
/* Attaches CUPTI with no record, if it has not yet, and watches every call so, to measure what that
 * costs. Returns whether it could. */
__attribute__((visibility("default"))) int tracer_start(WatchLevel watch);

/* A function of the driver that has loaded this library; NULL if it has none of that name. */
void driver_function(const char *name, void *function);
/* The CUDA that it runs, as 12040 for 12.4; 0 if it does not say. */
int driver_version(void);
/* Notes what the trace will lack, and why. */
void tell_missed(const char *what, const char *cause);

/* Loads a CUPTI that suits the driver and the program, and starts both of the parts below. */
Status cupti_attach(Error *error);

CUptiResult calls_start(void);
/* The id of the call with CUPTI's correlation id, or a new one if that call was not seen. */
uint64_t calls_find(uint32_t correlation);
/* Fills in the event's device, from this process's number for it. */
void calls_name_device(uint32_t device, RecordEvent *event);

CUptiResult activity_start(void);
/* Work that has been launched keeps its record. */
CUptiResult activity_switch(bool on);

#endif
