noinst_PROGRAMS += tests/coll/reductions tests/pt2pt/sendrecv

tests_coll_reductions_CPPFLAGS = $(MTEST_CPPFLAGS)
tests_coll_reductions_LDFLAGS = $(MTEST_LDFLAGS)
tests_coll_reductions_LDADD = $(MTEST_LIBS)

tests_pt2pt_sendrecv_CPPFLAGS = $(MTEST_CPPFLAGS)
tests_pt2pt_sendrecv_LDFLAGS = $(MTEST_LDFLAGS)
tests_pt2pt_sendrecv_LDADD = $(MTEST_LIBS)
