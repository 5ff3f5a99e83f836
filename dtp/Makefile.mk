# The runner shares this part, which needs no MPI header.
noinst_LTLIBRARIES += dtp/libspelling.la
dtp_libspelling_la_SOURCES = dtp/spelling.c dtp/spelling.h
