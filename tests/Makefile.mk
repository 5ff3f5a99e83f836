noinst_PROGRAMS += tests/coll/reductions tests/pt2pt/sendrecv

tests_coll_reductions_CPPFLAGS = $(mtest_cppflags)
tests_coll_reductions_LDFLAGS = $(mtest_ldflags)
tests_coll_reductions_LDADD = $(mtest_libs)

tests_pt2pt_sendrecv_CPPFLAGS = $(mtest_cppflags)
tests_pt2pt_sendrecv_LDFLAGS = $(mtest_ldflags)
tests_pt2pt_sendrecv_LDADD = $(mtest_libs)
