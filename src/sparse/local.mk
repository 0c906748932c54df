libperfmodel_a_SOURCES += src/sparse/generate.c
libperfmodel_a_SOURCES += src/sparse/matrix.c src/sparse/matrix.h
libperfmodel_a_SOURCES += src/sparse/pieces.c src/sparse/pieces.h
libperfmodel_a_SOURCES += src/sparse/split.c src/sparse/split.h
libperfmodel_a_SOURCES += src/sparse/sweeps.c src/sparse/sweeps.h
libperfmodel_a_SOURCES += src/sparse/ilu.c src/sparse/ilu.h
libperfmodel_a_SOURCES += src/sparse/krylov.c src/sparse/krylov.h
libperfmodel_a_SOURCES += src/sparse/multigrid.c src/sparse/multigrid.h
libperfmodel_a_SOURCES += src/sparse/preconditioner.c src/sparse/preconditioner.h
libperfmodel_a_SOURCES += src/sparse/hypre/client.c src/sparse/hypre/client.h
libperfmodel_a_SOURCES += src/sparse/hypre/exchange.c src/sparse/hypre/exchange.h

companiondir = $(pkglibdir)
if HAVE_HYPRE
companion_PROGRAMS = perfmodel-hypre
endif
perfmodel_hypre_SOURCES = src/sparse/hypre/main.c
perfmodel_hypre_CPPFLAGS = $(AM_CPPFLAGS) $(HYPRE_CFLAGS)
perfmodel_hypre_LDADD = $(ARCHIVES) $(HYPRE_LIBS)

# Tests and benchmarks look for it beside themselves, as perfmodel does.
HYPRE_LINKS = tests/unit/perfmodel-hypre bench/perfmodel-hypre
CLEANFILES += $(HYPRE_LINKS)
if HAVE_HYPRE
noinst_DATA = $(HYPRE_LINKS)
endif
$(HYPRE_LINKS): perfmodel-hypre
	$(AM_V_GEN)$(MKDIR_P) $(@D) && ln -f perfmodel-hypre $@
