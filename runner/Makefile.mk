.PHONY: testing
PAGE_FILES = runner/report/page.css runner/report/page.js
EXTRA_DIST += $(PAGE_FILES)

if BUILD_RUNNER
RUNNER_CPPFLAGS = $(AM_CPPFLAGS) $(GLIB_CFLAGS) $(JANSSON_CFLAGS) \
    -DMEMTRIX_SRCDIR='"$(abs_top_srcdir)"' -DMEMTRIX_PKGLIBDIR='"$(pkglibdir)"'

noinst_LTLIBRARIES += runner/librunner.la
# The rest is for building reproducers.
runner_librunner_la_CPPFLAGS = $(RUNNER_CPPFLAGS) -DMEMTRIX_COMPILER='"$(CC)"' \
    -DMEMTRIX_MPI_FLAGS='"$(MPI_CPPFLAGS) $(MPI_LDFLAGS) $(MPI_LIBS)"' \
    -DMEMTRIX_CUDA_FLAGS='"$(CUDA_CPPFLAGS)"' -DMEMTRIX_HIP_FLAGS='"$(HIP_CPPFLAGS)"' \
    -DMEMTRIX_ZE_FLAGS='"$(ZE_CPPFLAGS)"'
runner_librunner_la_LIBADD = gpu/libgpunames.la dtp/libdtp.la $(GLIB_LIBS) $(JANSSON_LIBS)

# What users write
runner_librunner_la_SOURCES = \
    runner/flags.c runner/flags.h \
    runner/known.c runner/known.h \
    runner/line.c runner/line.h \
    runner/options.c runner/options.h \
    runner/profiles.c runner/profiles.h \
    runner/secrets.c runner/secrets.h \
    runner/settings.c runner/settings.h \
    runner/suite.c runner/suite.h \
    runner/testlist.c runner/testlist.h \
    runner/text.c runner/text.h \
    runner/values.c runner/values.h

# Processes and their output
runner_librunner_la_SOURCES += \
    runner/backtrace.c runner/backtrace.h \
    runner/build.c runner/build.h \
    runner/descendants.c runner/descendants.h \
    runner/silence.c runner/silence.h \
    runner/event.c runner/event.h \
    runner/face.c runner/face.h \
    runner/keeper.c runner/keeper.h \
    runner/launcher.c runner/launcher.h \
    runner/process.c runner/process.h \
    runner/scratch.c runner/scratch.h \
    runner/transcript.c runner/transcript.h \
    runner/turn.c runner/turn.h

# From cells to verdicts
runner_librunner_la_SOURCES += \
    runner/batch.c runner/batch.h \
    runner/blocking.c runner/blocking.h \
    runner/cell.c runner/cell.h \
    runner/execute.c runner/execute.h \
    runner/judge.c runner/judge.h \
    runner/launch.c runner/launch.h \
    runner/matrix.c runner/matrix.h \
    runner/patience.c runner/patience.h \
    runner/plain.c runner/plain.h \
    runner/plan.c runner/plan.h \
    runner/platform.c runner/platform.h \
    runner/probe.c runner/probe.h \
    runner/progress.c runner/progress.h \
    runner/recheck.c runner/recheck.h \
    runner/run.c runner/run.h \
    runner/sbatch.c runner/sbatch.h \
    runner/schedule.c runner/schedule.h \
    runner/shard.c runner/shard.h

# Results and reports
runner_librunner_la_SOURCES += \
    runner/journal.c runner/journal.h \
    runner/merge.c runner/merge.h \
    runner/results.c runner/results.h \
    runner/report/baseline.c runner/report/baseline.h \
    runner/report/digest.c runner/report/digest.h \
    runner/report/formats.h \
    runner/report/report.c runner/report/report.h \
    runner/report/rules.c runner/report/rules.h \
    runner/report/summary.c runner/report/summary.h \
    runner/report/tap.c \
    runner/report/xml.c

runner_librunner_la_SOURCES += runner/report/page.c runner/report/page.h
nodist_runner_librunner_la_SOURCES = runner/report/embedded.c
CLEANFILES += runner/report/embedded.c

runner/report/embedded.c: $(PAGE_FILES) build-aux/embed.awk
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(AWK) -f $(srcdir)/build-aux/embed.awk \
	    $(addprefix $(srcdir)/,$(PAGE_FILES)) >$@.tmp && mv $@.tmp $@

# Findings, and the experiments on them
runner_librunner_la_SOURCES += \
    runner/findings/condition.c runner/findings/condition.h \
    runner/findings/evidence.c runner/findings/evidence.h \
    runner/findings/findings.c runner/findings/findings.h \
    runner/findings/sentence.c runner/findings/sentence.h \
    runner/findings/kin.c runner/findings/kin.h \
    runner/findings/split.c runner/findings/split.h \
    runner/findings/symptom.c runner/findings/symptom.h \
    runner/explain/bug_report.c runner/explain/bug_report.h \
    runner/explain/conclusion.c runner/explain/conclusion.h \
    runner/explain/confirm.c runner/explain/confirm.h \
    runner/explain/explain.c runner/explain/explain.h \
    runner/explain/lab.c runner/explain/lab.h \
    runner/explain/narrow.c runner/explain/narrow.h \
    runner/explain/point.c runner/explain/point.h \
    runner/explain/repro.c runner/explain/repro.h \
    runner/explain/repro_accesses.c \
    runner/explain/repro_calls.h \
    runner/explain/repro_collectives.c \
    runner/explain/repro_exchanges.c \
    runner/explain/repro_memory.c runner/explain/repro_memory.h \
    runner/explain/repro_type.c runner/explain/repro_type.h \
    runner/explain/shape.c runner/explain/shape.h

nobase_pkglibexec_PROGRAMS += runner/runtests
runner_runtests_SOURCES = runner/main.c
runner_runtests_CPPFLAGS = $(RUNNER_CPPFLAGS)
runner_runtests_LDADD = runner/librunner.la

man1_MANS = runtests.1
CLEANFILES += runtests.1
runtests.1: runner/runtests$(EXEEXT) build-aux/man.awk
	$(AM_V_GEN)runner/runtests -help >$@.tmp && \
	    $(AWK) -v version=$(VERSION) -v suite='$(pkglibexecdir)' -v docs='$(docdir)' \
	    -f $(srcdir)/build-aux/man.awk $@.tmp >$@ && rm $@.tmp

# The runner finds its suite from its own place, so the commands only lead to it.
install-exec-local:
	$(MKDIR_P) '$(DESTDIR)$(bindir)'
	printf '#!/bin/sh\nexec "%s" "$$@"\n' '$(pkglibexecdir)/runner/runtests' >'$(DESTDIR)$(bindir)/runtests'
	chmod 755 '$(DESTDIR)$(bindir)/runtests'
	$(INSTALL_SCRIPT) $(srcdir)/checktests '$(DESTDIR)$(bindir)'

uninstall-local:
	rm -f '$(DESTDIR)$(bindir)/runtests' '$(DESTDIR)$(bindir)/checktests'

testing: all
	./runtests -tests=testlist -xmlfile=summary.xml -tapfile=summary.tap \
	    -junitfile=summary.junit.xml $(RUNTESTS_FLAGS)
CLEANFILES += summary.xml summary.tap summary.junit.xml

check_PROGRAMS += selftest/repro_writer
selftest_repro_writer_CPPFLAGS = $(RUNNER_CPPFLAGS)
selftest_repro_writer_LDADD = runner/librunner.la

check_PROGRAMS += selftest/runner_fake
selftest_runner_fake_CPPFLAGS = $(RUNNER_CPPFLAGS)
selftest_runner_fake_LDADD = $(GLIB_LIBS)

if HAVE_CMOCKA
UNIT_TESTS += selftest/unit/runner_event
selftest_unit_runner_event_CPPFLAGS = $(RUNNER_CPPFLAGS) $(CMOCKA_CFLAGS)
selftest_unit_runner_event_LDADD = runner/librunner.la $(CMOCKA_LIBS)

UNIT_TESTS += selftest/unit/runner_fuzz
selftest_unit_runner_fuzz_CPPFLAGS = $(RUNNER_CPPFLAGS) $(CMOCKA_CFLAGS)
selftest_unit_runner_fuzz_LDADD = runner/librunner.la $(CMOCKA_LIBS)
endif
endif
