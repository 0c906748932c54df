PROFILES =

profiledir = $(pkgdatadir)/data
dist_profile_DATA = $(PROFILES)
