noinst_PROGRAMS += tests/coll/reductions tests/pt2pt/sendrecv
