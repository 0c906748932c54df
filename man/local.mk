dist_man_MANS = man/perfmodel.1 man/perfmodel-model.5 man/perfmodel-files.5

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = completion/perfmodel
