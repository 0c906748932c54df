libperfmodel_a_SOURCES += src/trace/analysis.c src/trace/analysis.h
libperfmodel_a_SOURCES += src/trace/calibration.c src/trace/calibration.h
libperfmodel_a_SOURCES += src/trace/collect.c src/trace/collect.h
libperfmodel_a_SOURCES += src/trace/draw.c
libperfmodel_a_SOURCES += src/trace/habits.c src/trace/habits.h
libperfmodel_a_SOURCES += src/trace/layout.h
libperfmodel_a_SOURCES += src/trace/record.h
libperfmodel_a_SOURCES += src/trace/summary.c src/trace/summary.h
libperfmodel_a_SOURCES += src/trace/totals.h
libperfmodel_a_SOURCES += src/trace/trace.c src/trace/trace.h
libperfmodel_a_SOURCES += src/trace/trace_csv.c
libperfmodel_a_SOURCES += src/trace/trace_file.c src/trace/trace_file.h
libperfmodel_a_SOURCES += src/trace/trace_json.c

# A target here is built without the sanitizers that CFLAGS may ask for.
UNSANITIZED = $(interposer_PROGRAMS) $(TRACE_SUBJECTS)
$(UNSANITIZED): override CFLAGS += $(NO_SANITIZE)

if HAVE_INTERPOSER
libperfmodel_a_SOURCES += src/trace/calibration_opencl.c
libperfmodel_a_SOURCES += src/trace/session.c src/trace/session.h
# A shared object that nothing links against needs no libtool.
interposerdir = $(pkglibdir)
interposer_PROGRAMS = libperfmodel-trace.so
endif
libperfmodel_trace_so_CFLAGS = -std=c11 $(WARNINGS) -fPIC -fvisibility=hidden -pthread
libperfmodel_trace_so_LDFLAGS = -shared -Wl,-Bsymbolic,-z,nodelete,--as-needed
libperfmodel_trace_so_LDADD = $(INTERPOSER_LIBS)
libperfmodel_trace_so_SOURCES =
libperfmodel_trace_so_SOURCES += src/trace/interposer/arguments.c src/trace/interposer/arguments.h
libperfmodel_trace_so_SOURCES += src/trace/interposer/dispatch.c src/trace/interposer/dispatch.h
libperfmodel_trace_so_SOURCES += src/trace/interposer/launches.c
libperfmodel_trace_so_SOURCES += src/trace/interposer/objects.c
libperfmodel_trace_so_SOURCES += src/trace/interposer/queues.c src/trace/interposer/queues.h
libperfmodel_trace_so_SOURCES += src/trace/interposer/recorder.c src/trace/interposer/recorder.h
libperfmodel_trace_so_SOURCES += src/trace/interposer/samples.c src/trace/interposer/samples.h
libperfmodel_trace_so_SOURCES += src/trace/interposer/transfers.c
libperfmodel_trace_so_SOURCES += src/trace/interposer/waits.c src/trace/interposer/waits.h
