perfmodel_SOURCES += src/cli/command.c src/cli/command.h
perfmodel_SOURCES += src/cli/command_models.c
perfmodel_SOURCES += src/cli/console.c src/cli/console.h
perfmodel_SOURCES += src/cli/main.c
perfmodel_SOURCES += src/cli/problem.c src/cli/problem.h
perfmodel_SOURCES += src/cli/target.c src/cli/target.h
perfmodel_SOURCES += src/cli/trace_report.h
perfmodel_SOURCES += src/cli/timings_input.h
