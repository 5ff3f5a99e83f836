if BUILD_RUNNER
RUNNER_CPPFLAGS = $(AM_CPPFLAGS) $(GLIB_CFLAGS) $(JANSSON_CFLAGS) \
    -DMEMTRIX_SRCDIR='"$(abs_top_srcdir)"'

noinst_LTLIBRARIES += runner/librunner.la
runner_librunner_la_CPPFLAGS = $(RUNNER_CPPFLAGS)
runner_librunner_la_LIBADD = gpu/libgpunames.la dtp/libspelling.la $(GLIB_LIBS) $(JANSSON_LIBS)

# What users write
runner_librunner_la_SOURCES = runner/text.c runner/text.h runner/options.c runner/options.h \
    runner/suite.c runner/suite.h runner/testlist.c runner/testlist.h runner/known.c runner/known.h

# Processes and their output
runner_librunner_la_SOURCES += runner/keeper.c runner/keeper.h runner/process.c runner/process.h \
    runner/launcher.c runner/launcher.h runner/event.c runner/event.h \
    runner/face.c runner/face.h runner/scratch.c runner/scratch.h \
    runner/transcript.c runner/transcript.h runner/backtrace.c runner/backtrace.h

# From cells to verdicts
runner_librunner_la_SOURCES += runner/cell.c runner/cell.h runner/plan.c runner/plan.h \
    runner/probe.c runner/probe.h runner/run.c runner/run.h runner/plain.c runner/plain.h \
    runner/launch.c runner/launch.h runner/matrix.c runner/matrix.h \
    runner/blocking.c runner/blocking.h

# Results and reports
runner_librunner_la_SOURCES += runner/results.c runner/results.h \
    runner/progress.c runner/progress.h runner/summary.c runner/summary.h

noinst_PROGRAMS += runner/runtests
runner_runtests_SOURCES = runner/main.c
runner_runtests_CPPFLAGS = $(RUNNER_CPPFLAGS)
runner_runtests_LDADD = runner/librunner.la

check_PROGRAMS += selftest/runner_fake
selftest_runner_fake_CPPFLAGS = $(RUNNER_CPPFLAGS)
selftest_runner_fake_LDADD = $(GLIB_LIBS)

if HAVE_CMOCKA
UNIT_TESTS += selftest/unit/runner_event
selftest_unit_runner_event_CPPFLAGS = $(RUNNER_CPPFLAGS) $(CMOCKA_CFLAGS)
selftest_unit_runner_event_LDADD = runner/librunner.la $(CMOCKA_LIBS)
endif
endif
