# Programs and preloads that the tests drive.
if HAVE_INTERPOSER
TRACE_SUBJECTS = tests/programs/traced tests/programs/traced.so tests/programs/late_loader
TRACE_SUBJECTS += tests/programs/counted
check_PROGRAMS += $(TRACE_SUBJECTS)
endif
tests_programs_traced_SOURCES = tests/programs/traced.c
tests_programs_traced_CFLAGS = -std=c11 $(WARNINGS) -I$(srcdir) -pthread
tests_programs_traced_LDADD = $(OPENCL_LIBS)
tests_programs_traced_so_SOURCES = $(tests_programs_traced_SOURCES)
tests_programs_traced_so_CFLAGS = $(tests_programs_traced_CFLAGS) -fPIC
tests_programs_traced_so_LDFLAGS = -shared
tests_programs_traced_so_LDADD = $(OPENCL_LIBS)
tests_programs_counted_SOURCES = tests/programs/counted.c
tests_programs_counted_CFLAGS = $(tests_programs_traced_CFLAGS)
tests_programs_counted_LDADD = $(OPENCL_LIBS)
tests_programs_late_loader_SOURCES = tests/programs/late_loader.c
tests_programs_late_loader_LDADD = $(INTERPOSER_LIBS)

if HAVE_INTERPOSER
check_PROGRAMS += tests/programs/fake_gpu.so
endif
tests_programs_fake_gpu_so_SOURCES = tests/programs/fake_gpu.c
tests_programs_fake_gpu_so_CFLAGS = -std=c11 $(WARNINGS) -fPIC
tests_programs_fake_gpu_so_LDFLAGS = -shared
tests_programs_fake_gpu_so_LDADD = $(OPENCL_LIBS) $(INTERPOSER_LIBS)

if HAVE_CUDA
check_PROGRAMS += tests/programs/libcuda.so.1 tests/programs/fake_libraries.so
endif
tests_programs_libcuda_so_1_SOURCES = tests/programs/fake_cuda.c
tests_programs_libcuda_so_1_LDFLAGS = -shared -Wl,--exclude-libs,ALL
tests_programs_libcuda_so_1_LDADD = libhost_portable.a libperfmodel.a
tests_programs_fake_libraries_so_SOURCES = tests/programs/fake_libraries.c
tests_programs_fake_libraries_so_CFLAGS = -std=c11 $(WARNINGS) -fPIC
tests_programs_fake_libraries_so_LDFLAGS = -shared
tests_programs_fake_libraries_so_LDADD = $(INTERPOSER_LIBS)

if HAVE_CUPTI
CUDA_SUBJECTS = tests/programs/libcupti.so.12 tests/programs/cuda_program
CUDA_SUBJECTS += tests/programs/libsanitizer-public.so tests/programs/sanitizer_program
check_PROGRAMS += $(CUDA_SUBJECTS)
endif
tests_programs_libcupti_so_12_SOURCES = tests/programs/fake_cupti.c tests/programs/fake_profiler.c
tests_programs_libcupti_so_12_CFLAGS = -std=c11 $(WARNINGS) -fPIC -idirafter $(srcdir)/src/capture/cuda/compat
tests_programs_libcupti_so_12_LDFLAGS = -shared
tests_programs_libcupti_so_12_LDADD = $(INTERPOSER_LIBS)
tests_programs_cuda_program_SOURCES = tests/programs/fake_cupti.c tests/programs/fake_cubin.h
tests_programs_cuda_program_CFLAGS = -std=c11 $(WARNINGS) -DPROGRAM
tests_programs_cuda_program_LDADD = $(INTERPOSER_LIBS)
tests_programs_libsanitizer_public_so_SOURCES = tests/programs/fake_sanitizer.c
tests_programs_libsanitizer_public_so_CFLAGS = $(tests_programs_libcupti_so_12_CFLAGS)
tests_programs_libsanitizer_public_so_LDFLAGS = -shared
tests_programs_libsanitizer_public_so_LDADD = $(INTERPOSER_LIBS)
tests_programs_sanitizer_program_SOURCES = tests/programs/fake_sanitizer.c
tests_programs_sanitizer_program_CFLAGS = $(tests_programs_cuda_program_CFLAGS)
tests_programs_sanitizer_program_LDADD = $(INTERPOSER_LIBS)
