libperfmodel_a_SOURCES += src/report/prediction_rows.c src/report/prediction_rows.h
libperfmodel_a_SOURCES += src/report/results.c src/report/results.h
libperfmodel_a_SOURCES += src/report/chart.h src/report/figures.h src/report/page.h
