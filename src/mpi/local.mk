if HAVE_MPI
bin_PROGRAMS += perfmodel-mpi
endif
# The folder of its headers may hold other libraries' too, as conda's does.
perfmodel_mpi_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
perfmodel_mpi_LDADD = $(LDADD) $(MPI_LIBS)
perfmodel_mpi_SOURCES = src/mpi/main.c
perfmodel_mpi_SOURCES += src/mpi/benchmarks.c src/mpi/benchmarks.h
perfmodel_mpi_SOURCES += src/mpi/probe.c
perfmodel_mpi_SOURCES += src/mpi/processors.c src/mpi/processors.h
perfmodel_mpi_SOURCES += src/mpi/run.c
perfmodel_mpi_SOURCES += src/mpi/world.c src/mpi/world.h
perfmodel_mpi_SOURCES += src/cli/command.c src/cli/console.c src/cli/interrupt.c src/cli/live.c \
	src/cli/output_kind.c src/cli/output_save.c src/cli/outputs.c src/cli/problem.c \
	src/cli/runs_table.c src/cli/tool.c
