libperfmodel_a_SOURCES += src/io/clpeak.c src/io/clpeak.h
libperfmodel_a_SOURCES += src/io/document.c src/io/document.h
libperfmodel_a_SOURCES += src/io/model_reader.c src/io/model_reader.h
libperfmodel_a_SOURCES += src/io/profile_file.c src/io/profile_file.h
libperfmodel_a_SOURCES += src/io/runs_file.c src/io/runs_file.h
libperfmodel_a_SOURCES += src/io/timings.h
libperfmodel_a_SOURCES += src/io/matrix_market.c src/io/matrix_market.h
libperfmodel_a_SOURCES += src/io/profile_store.c src/io/profile_store.h
