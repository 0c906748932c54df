# Both kinds of test report in TAP: Check for units, and bash scripts that drive the program.
TEST_EXTENSIONS = .sh
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER = $(LOG_DRIVER)
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = export PERFMODEL_BUILD='$(abs_builddir)' PERFMODEL_SOURCE='$(abs_srcdir)';
EXTRA_DIST += $(CLI_TESTS) tests/cli/harness.bash tests/programs/library_user.c tests/fixtures tests/fuzz
EXTRA_DIST += tests/programs/simulate_trace.py tests/programs/simulate_counts.py

if HAVE_CHECK
check_PROGRAMS += tests/unit/run
TESTS += tests/unit/run
endif
tests_unit_run_CFLAGS = -std=gnu11 -Wall $(WERROR) $(CHECK_CFLAGS) $(OPENMP_CFLAGS)
tests_unit_run_LDADD = $(LDADD) $(CHECK_LIBS)
tests_unit_run_SOURCES =
tests_unit_run_SOURCES += tests/unit/devices.c tests/unit/devices.h
tests_unit_run_SOURCES += tests/unit/rig.c tests/unit/rig.h
tests_unit_run_SOURCES += tests/unit/test_aligned.c
tests_unit_run_SOURCES += tests/unit/test_calibrate.c
tests_unit_run_SOURCES += tests/unit/test_charts.c
tests_unit_run_SOURCES += tests/unit/test_counted.c
tests_unit_run_SOURCES += tests/unit/test_diagnose.c
tests_unit_run_SOURCES += tests/unit/test_fft.c
tests_unit_run_SOURCES += tests/unit/test_flow.c
tests_unit_run_SOURCES += tests/unit/test_fit.c
tests_unit_run_SOURCES += tests/unit/test_gate.c
tests_unit_run_SOURCES += tests/unit/test_growth.c
tests_unit_run_SOURCES += tests/unit/test_host_time.c
tests_unit_run_SOURCES += tests/unit/test_kernels.c
tests_unit_run_SOURCES += tests/unit/test_krylov.c
tests_unit_run_SOURCES += tests/unit/test_language.c
tests_unit_run_SOURCES += tests/unit/test_number_format.c
tests_unit_run_SOURCES += tests/unit/test_page.c
tests_unit_run_SOURCES += tests/unit/test_partition.c
tests_unit_run_SOURCES += tests/unit/test_planning.c
tests_unit_run_SOURCES += tests/unit/test_predict.c
tests_unit_run_SOURCES += tests/unit/test_properties.c
tests_unit_run_SOURCES += tests/unit/test_queues.c
tests_unit_run_SOURCES += tests/unit/test_screen.c
tests_unit_run_SOURCES += tests/unit/test_shapes.c
tests_unit_run_SOURCES += tests/unit/test_solve_cost.c
tests_unit_run_SOURCES += tests/unit/test_solvers.c
tests_unit_run_SOURCES += tests/unit/test_sparse.c
tests_unit_run_SOURCES += tests/unit/test_timing_loop.c
tests_unit_run_SOURCES += tests/unit/test_timings.c
tests_unit_run_SOURCES += tests/unit/test_trace.c
tests_unit_run_SOURCES += tests/unit/test_trace_builder.c
tests_unit_run_SOURCES += tests/unit/test_typical.c
tests_unit_run_SOURCES += tests/unit/test_units.c
tests_unit_run_SOURCES += tests/unit/unit.c tests/unit/unit.h
if HAVE_CUDA
tests_unit_run_SOURCES += tests/unit/test_cuda.c src/capture/cuda/cubin.c src/capture/cuda/sections.c
endif

TESTS += $(CLI_TESTS)
CLI_TESTS =
CLI_TESTS += tests/cli/advice.sh
CLI_TESTS += tests/cli/charts.sh
CLI_TESTS += tests/cli/predict_solves.sh
CLI_TESTS += tests/cli/run_solves.sh
CLI_TESTS += tests/cli/compare.sh
CLI_TESTS += tests/cli/counting.sh
CLI_TESTS += tests/cli/learn.sh
CLI_TESTS += tests/cli/cuda.sh tests/cli/libraries.sh
CLI_TESTS += tests/cli/counters.sh tests/cli/cupti.sh tests/cli/sanitizer.sh
CLI_TESTS += tests/cli/steps.sh
CLI_TESTS += tests/cli/drivers.sh
CLI_TESTS += tests/cli/faults.sh
CLI_TESTS += tests/cli/files.sh
CLI_TESTS += tests/cli/formats.sh
CLI_TESTS += tests/cli/gate.sh
CLI_TESTS += tests/cli/graphs.sh
CLI_TESTS += tests/cli/install.sh
CLI_TESTS += tests/cli/jobs.sh
CLI_TESTS += tests/cli/layers.sh
CLI_TESTS += tests/cli/library.sh
CLI_TESTS += tests/cli/live.sh
CLI_TESTS += tests/cli/logs.sh
CLI_TESTS += tests/cli/manual.sh
CLI_TESTS += tests/cli/models.sh
CLI_TESTS += tests/cli/mpi.sh
CLI_TESTS += tests/cli/planning_recipes.sh
CLI_TESTS += tests/cli/one_number.sh tests/cli/pipes.sh
CLI_TESTS += tests/cli/petsc.sh
CLI_TESTS += tests/cli/plan_page.sh
CLI_TESTS += tests/cli/predict.sh
CLI_TESTS += tests/cli/price.sh
CLI_TESTS += tests/cli/screen_predict.sh
CLI_TESTS += tests/cli/profiler_text.sh
CLI_TESTS += tests/cli/profilers.sh
CLI_TESTS += tests/cli/queues.sh
CLI_TESTS += tests/cli/ranks.sh
CLI_TESTS += tests/cli/report.sh
CLI_TESTS += tests/cli/scaling_tables.sh
CLI_TESTS += tests/cli/screen_report.sh
CLI_TESTS += tests/cli/sheets.sh
CLI_TESTS += tests/cli/solver_tables.sh
CLI_TESTS += tests/cli/source.sh
CLI_TESTS += tests/cli/sweep.sh
CLI_TESTS += tests/cli/tables.sh
CLI_TESTS += tests/cli/trace.sh
CLI_TESTS += tests/cli/carry.sh
CLI_TESTS += tests/cli/claims.sh
CLI_TESTS += tests/cli/traits.sh
CLI_TESTS += tests/cli/tutorial.sh
CLI_TESTS += tests/cli/verdicts.sh

# Those that mostly wait for a device, a compiler or MPI.
SLOW_TESTS = counting cuda drivers faults files install libraries live mpi source tutorial
.PHONY: check-quick
check-quick:
	@$(MAKE) $(AM_MAKEFLAGS) check TESTS="$$(for test in $(TESTS); do \
	  case ' $(SLOW_TESTS) ' in *" $$(basename $$test .sh) "*) ;; *) printf '%s ' $$test ;; esac; done)"

include tests/programs/local.mk

# The tests share their compiled kernels.
distclean-local:
	rm -rf pocl-cache
