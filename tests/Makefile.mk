noinst_PROGRAMS += tests/coll/movement
noinst_PROGRAMS += tests/coll/neighbors
noinst_PROGRAMS += tests/coll/reductions

noinst_PROGRAMS += tests/pt2pt/sendrecv
