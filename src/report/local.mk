libperfmodel_a_SOURCES += src/report/comparison.c src/report/comparison.h
libperfmodel_a_SOURCES += src/report/comparison_tables.c
libperfmodel_a_SOURCES += src/report/plan.c src/report/plan.h
libperfmodel_a_SOURCES += src/report/plan_chart.c src/report/plan_chart.h
libperfmodel_a_SOURCES += src/report/plan_deadline.c
libperfmodel_a_SOURCES += src/report/plan_race.c
libperfmodel_a_SOURCES += src/report/plan_sweep.c
libperfmodel_a_SOURCES += src/report/plan_what_if.c
libperfmodel_a_SOURCES += src/report/prediction_rows.c src/report/prediction_rows.h
libperfmodel_a_SOURCES += src/report/results.c src/report/results.h
libperfmodel_a_SOURCES += \
	src/report/chart.c src/report/chart.h \
	src/report/chart_canvas.c src/report/chart_canvas.h \
	src/report/chart_file.c \
	src/report/chart_layout.c src/report/chart_layout.h \
	src/report/chart_notes.c \
	src/report/chart_style.c src/report/chart_style.h \
	src/report/chart_terminal.c \
	src/report/chart_ticks.c \
	src/report/chart_view.c src/report/chart_view.h \
	src/report/figure_parts.c src/report/figure_parts.h \
	src/report/figures.c src/report/figures.h \
	src/report/figures_device.c src/report/figures_shares.c \
	src/report/gnuplot.h src/report/gnuplot_run.c src/report/gnuplot_script.c \
	src/report/lettering.c src/report/lettering.h \
	src/report/markup.c src/report/markup.h \
	src/report/page.c src/report/page.h
libperfmodel_a_SOURCES += src/report/findings_accuracy.c
libperfmodel_a_SOURCES += src/report/findings_advice.c
libperfmodel_a_SOURCES += src/report/findings_comparisons.c
libperfmodel_a_SOURCES += src/report/findings_faults.c
libperfmodel_a_SOURCES += src/report/findings_regimes.c
libperfmodel_a_SOURCES += src/report/study.c src/report/study.h src/report/findings.h
libperfmodel_a_SOURCES += src/report/study_page.c src/report/study_page.h
libperfmodel_a_SOURCES += src/report/study_plot.c src/report/study_plot.h
libperfmodel_a_SOURCES += src/report/study_tables.c src/report/study_tables.h
libperfmodel_a_SOURCES += src/report/profile_table.c src/report/profile_table.h
