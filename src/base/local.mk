libperfmodel_a_SOURCES += src/base/embedded.c src/base/embedded.h
libperfmodel_a_SOURCES += src/base/error.c src/base/error.h
libperfmodel_a_SOURCES += src/base/file.c src/base/file.h
libperfmodel_a_SOURCES += src/base/header.c src/base/header.h
libperfmodel_a_SOURCES += src/base/sizes.c src/base/sizes.h
libperfmodel_a_SOURCES += src/base/stats.c src/base/stats.h
libperfmodel_a_SOURCES += src/base/text.c src/base/text.h
libperfmodel_a_SOURCES += src/base/units.c src/base/units.h
