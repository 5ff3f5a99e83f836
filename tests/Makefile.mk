noinst_PROGRAMS += tests/coll/movement
noinst_PROGRAMS += tests/coll/neighbors
noinst_PROGRAMS += tests/coll/reductions

noinst_PROGRAMS += tests/pt2pt/sendrecv

noinst_PROGRAMS += tests/rma/onesided
tests_rma_onesided_SOURCES = tests/rma/onesided.c tests/rma/window.c tests/rma/window.h
