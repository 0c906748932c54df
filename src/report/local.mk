libperfmodel_a_SOURCES += src/report/results.c src/report/results.h
