libperfmodel_a_SOURCES += src/workload/advance.c
libperfmodel_a_SOURCES += src/workload/cycle.c
libperfmodel_a_SOURCES += src/workload/device_matrix.c src/workload/device_matrix.h
libperfmodel_a_SOURCES += src/workload/device_matrix_write.c
libperfmodel_a_SOURCES += src/workload/device_precond.c src/workload/device_precond.h
libperfmodel_a_SOURCES += src/workload/elementwise.c
libperfmodel_a_SOURCES += src/workload/expected.c src/workload/expected.h
libperfmodel_a_SOURCES += src/workload/fft.c src/workload/fft_library.h
libperfmodel_a_SOURCES += src/workload/fused.c
libperfmodel_a_SOURCES += src/workload/gemm.c
libperfmodel_a_SOURCES += src/workload/gemv.c
libperfmodel_a_SOURCES += src/workload/halo.c src/workload/halo.h src/workload/team.h
libperfmodel_a_SOURCES += src/workload/gmres.c
libperfmodel_a_SOURCES += src/workload/increment.c
libperfmodel_a_SOURCES += src/workload/reduction.c
libperfmodel_a_SOURCES += src/workload/routines.h
libperfmodel_a_SOURCES += src/workload/solve_run.c src/workload/solve_run.h
libperfmodel_a_SOURCES += src/workload/solver.c src/workload/solver.h
libperfmodel_a_SOURCES += src/workload/spmv.c
libperfmodel_a_SOURCES += src/workload/tiles.c src/workload/tiles.h
libperfmodel_a_SOURCES += src/workload/stencil_sweep.c
libperfmodel_a_SOURCES += src/workload/stopwatch.c src/workload/stopwatch.h
libperfmodel_a_SOURCES += src/workload/sweep.c src/workload/sweep.h
libperfmodel_a_SOURCES += src/workload/textbook.c
libperfmodel_a_SOURCES += src/workload/transfer.c
libperfmodel_a_SOURCES += src/workload/triangular.c
libperfmodel_a_SOURCES += src/workload/workload.c src/workload/workload.h
if HAVE_VKFFT
libperfmodel_a_SOURCES += src/workload/vkfft.c
endif
if HAVE_CUDA
libperfmodel_a_SOURCES += src/workload/cufft.c src/workload/routines.c
else
libperfmodel_a_SOURCES += src/workload/routines_absent.c
endif
if HAVE_OPENCL
libperfmodel_a_SOURCES += src/workload/user.c src/workload/user.h src/workload/user_bind.c
libperfmodel_a_SOURCES += src/workload/user_array.c src/workload/user_array.h
endif
