PROFILES = data/h100.profile data/a100.profile data/mi250.profile data/mi300x.profile

profiledir = $(pkgdatadir)/data
dist_profile_DATA = $(PROFILES)
