.PHONY: testing
PAGE_FILES = runner/report/page.css runner/report/page.js
EXTRA_DIST += $(PAGE_FILES) runner/rooms.txt

if BUILD_RUNNER
RUNNER_CPPFLAGS = $(AM_CPPFLAGS) $(GLIB_CFLAGS) $(JANSSON_CFLAGS) \
    -DMEMTRIX_SRCDIR='"$(abs_top_srcdir)"' -DMEMTRIX_PKGLIBDIR='"$(pkglibdir)"'

noinst_LTLIBRARIES += runner/librunner.la
# The rest is for building reproducers.
runner_librunner_la_CPPFLAGS = $(RUNNER_CPPFLAGS) -DMEMTRIX_COMPILER='"$(CC)"' \
    -DMEMTRIX_MPI_FLAGS='"$(MPI_CPPFLAGS) $(MPI_LDFLAGS) $(MPI_LIBS)"' \
    -DMEMTRIX_CUDA_FLAGS='"$(CUDA_CPPFLAGS)"' -DMEMTRIX_HIP_FLAGS='"$(HIP_CPPFLAGS)"' \
    -DMEMTRIX_ZE_FLAGS='"$(ZE_CPPFLAGS)"' -DMEMTRIX_MPI_STANDARD=$(MPI_STANDARD)
runner_librunner_la_LIBADD = gpu/libgpunames.la dtp/libdtp.la $(GLIB_LIBS) $(JANSSON_LIBS)

# In the order of rooms.txt.
runner_librunner_la_SOURCES = \
    runner/base/counts.c runner/base/counts.h \
    runner/base/descendants.c runner/base/descendants.h \
    runner/base/keeper.c runner/base/keeper.h \
    runner/base/process.c runner/base/process.h \
    runner/base/secrets.c runner/base/secrets.h \
    runner/base/silence.c runner/base/silence.h \
    runner/base/text.c runner/base/text.h \
    runner/base/transcript.c runner/base/transcript.h \
    runner/base/turn.c runner/base/turn.h \
    runner/base/values.c runner/base/values.h

runner_librunner_la_SOURCES += \
    runner/cell/bug.c runner/cell/bug.h \
    runner/cell/calls.c runner/cell/calls.h \
    runner/cell/event.c runner/cell/event.h \
    runner/cell/first_release.c runner/cell/first_release.h \
    runner/cell/id.c runner/cell/id.h \
    runner/cell/symptom.c runner/cell/symptom.h \
    runner/cell/verdict.c runner/cell/verdict.h

runner_librunner_la_SOURCES += \
    runner/cli/face.c runner/cli/face.h \
    runner/cli/flags.c runner/cli/flags.h \
    runner/cli/known_choice.c runner/cli/known_choice.h \
    runner/cli/options.c runner/cli/options.h \
    runner/cli/suite.c runner/cli/suite.h

runner_librunner_la_SOURCES += \
    runner/lists/build.c runner/lists/build.h \
    runner/lists/line.c runner/lists/line.h \
    runner/lists/listing.c runner/lists/listing.h \
    runner/lists/plan.c runner/lists/plan.h \
    runner/lists/planner.c runner/lists/planner.h \
    runner/lists/profiles.c runner/lists/profiles.h \
    runner/lists/rank_counts.c runner/lists/rank_counts.h \
    runner/lists/twins.c runner/lists/twins.h \
    runner/lists/shard.c runner/lists/shard.h \
    runner/lists/testlist.c runner/lists/testlist.h

runner_librunner_la_SOURCES += \
    runner/mpi/allocation.c runner/mpi/allocation.h \
    runner/mpi/families.c runner/mpi/families.h \
    runner/mpi/labels.c runner/mpi/labels.h \
    runner/mpi/launcher.c runner/mpi/launcher.h \
    runner/mpi/launcher_kinds.c runner/mpi/launcher_kinds.h \
    runner/mpi/platform.c runner/mpi/platform.h

runner_librunner_la_SOURCES += \
    runner/sweep/algorithms.c runner/sweep/algorithms.h \
    runner/sweep/devices.c runner/sweep/devices.h \
    runner/sweep/read_back.c runner/sweep/read_back.h \
    runner/sweep/sweep.c runner/sweep/sweep.h \
    runner/sweep/variables.c runner/sweep/variables.h

runner_librunner_la_SOURCES += \
    runner/store/journal.c runner/store/journal.h \
    runner/store/merge.c runner/store/merge.h \
    runner/store/rerun.c runner/store/rerun.h \
    runner/store/restore.c runner/store/restore.h \
    runner/store/results.c runner/store/results.h \
    runner/store/run_info.c runner/store/run_info.h \
    runner/store/settings.c runner/store/settings.h \
    runner/store/traces.c runner/store/traces.h

runner_librunner_la_SOURCES += \
    runner/known/catalogue.c runner/known/catalogue.h \
    runner/known/condition.c runner/known/condition.h \
    runner/known/globs.c runner/known/globs.h \
    runner/known/pattern.c runner/known/pattern.h \
    runner/known/rules.c runner/known/rules.h

runner_librunner_la_SOURCES += \
    runner/supervise/assignment.h \
    runner/supervise/backtrace.c runner/supervise/backtrace.h \
    runner/supervise/blocking.c runner/supervise/blocking.h \
    runner/supervise/docket.c runner/supervise/docket.h \
    runner/supervise/follower.c runner/supervise/follower.h \
    runner/supervise/judge.c runner/supervise/judge.h \
    runner/supervise/ledger.c runner/supervise/ledger.h \
    runner/supervise/matrix_job.c runner/supervise/matrix_job.h \
    runner/supervise/patience.c runner/supervise/patience.h \
    runner/supervise/locks.c runner/supervise/locks.h \
    runner/supervise/shared_job.c runner/supervise/shared_job.h \
    runner/supervise/plain_job.c runner/supervise/plain_job.h \
    runner/supervise/probe.c runner/supervise/probe.h \
    runner/supervise/probe_launch.c runner/supervise/probe_launch.h \
    runner/supervise/progress.c runner/supervise/progress.h \
    runner/supervise/recognition.c runner/supervise/recognition.h \
    runner/supervise/retrial.c runner/supervise/retrial.h \
    runner/supervise/scratch.c runner/supervise/scratch.h \
    runner/supervise/site.c runner/supervise/site.h \
    runner/supervise/supervisor.c runner/supervise/supervisor.h \
    runner/supervise/trace.c runner/supervise/trace.h

runner_librunner_la_SOURCES += \
    runner/findings/causes.c runner/findings/causes.h \
    runner/findings/contrast.c runner/findings/contrast.h \
    runner/findings/evidence.c runner/findings/evidence.h \
    runner/findings/example.c runner/findings/example.h \
    runner/findings/factors.c runner/findings/factors.h \
    runner/findings/finding.c runner/findings/finding.h \
    runner/findings/grouping.c runner/findings/grouping.h \
    runner/findings/kin.c runner/findings/kin.h \
    runner/findings/refutation.c runner/findings/refutation.h \
    runner/findings/sentence.c runner/findings/sentence.h \
    runner/findings/split.c runner/findings/split.h

runner_librunner_la_SOURCES += \
    runner/run/doctor.c runner/run/doctor.h \
    runner/run/execute.c runner/run/execute.h \
    runner/run/placements.c runner/run/placements.h \
    runner/run/recheck.c runner/run/recheck.h \
    runner/run/selection.c runner/run/selection.h \
    runner/run/vary.c runner/run/vary.h

runner_librunner_la_SOURCES += \
    runner/repro/accesses.c \
    runner/repro/body.c runner/repro/writing.h \
    runner/repro/buffers.c runner/repro/buffers.h \
    runner/repro/collectives.c \
    runner/repro/constructors.c runner/repro/constructors.h \
    runner/repro/drawn_layout.c runner/repro/drawn_layout.h \
    runner/repro/elements.c runner/repro/elements.h \
    runner/repro/exchanges.c \
    runner/repro/files.c \
    runner/repro/helpers.c \
    runner/repro/packing.c \
    runner/repro/places.c runner/repro/places.h \
    runner/repro/source.c runner/repro/source.h \
    runner/repro/steps.c runner/repro/steps.h \
    runner/repro/vendors.c runner/repro/vendors.h

runner_librunner_la_SOURCES += \
    runner/explain/bug_report.c runner/explain/bug_report.h \
    runner/explain/conclusion.c runner/explain/conclusion.h \
    runner/explain/confirm.c runner/explain/confirm.h \
    runner/explain/explain.c runner/explain/explain.h \
    runner/explain/lab.c runner/explain/lab.h \
    runner/explain/narrow.c runner/explain/narrow.h \
    runner/explain/promise.c runner/explain/promise.h \
    runner/explain/shape.c runner/explain/shape.h \
    runner/explain/study.c runner/explain/study.h \
    runner/explain/trials.c runner/explain/trials.h

runner_librunner_la_SOURCES += \
    runner/report/compare.c runner/report/compare.h \
    runner/report/comparison.c runner/report/comparison.h \
    runner/report/digest.c runner/report/digest.h \
    runner/report/formats.h \
    runner/report/html.c runner/report/html.h \
    runner/report/page.c runner/report/page.h \
    runner/report/page_data.c runner/report/page_data.h \
    runner/report/rehearing.c runner/report/rehearing.h \
    runner/report/report.c runner/report/report.h \
    runner/report/rule_drafts.c runner/report/rule_drafts.h \
    runner/report/rule_use.c runner/report/rule_use.h \
    runner/report/suspects.c runner/report/suspects.h \
    runner/report/summary.c runner/report/summary.h \
    runner/report/support.c runner/report/support.h \
    runner/report/support_views.c runner/report/support_views.h \
    runner/report/tap.c \
    runner/report/xml.c

runner_librunner_la_SOURCES += \
    runner/batch/batch.c runner/batch/batch.h \
    runner/batch/job_array.c runner/batch/job_array.h

nodist_runner_librunner_la_SOURCES = runner/report/embedded.c
CLEANFILES += runner/report/embedded.c

runner/report/embedded.c: $(PAGE_FILES) build-aux/embed.awk
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(AWK) -f $(srcdir)/build-aux/embed.awk \
	    $(addprefix $(srcdir)/,$(PAGE_FILES)) >$@.tmp && mv $@.tmp $@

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

check_PROGRAMS += selftest/catalogue_width
selftest_catalogue_width_CPPFLAGS = $(RUNNER_CPPFLAGS)
selftest_catalogue_width_LDADD = runner/librunner.la

check_PROGRAMS += selftest/runner_fake
selftest_runner_fake_CPPFLAGS = $(RUNNER_CPPFLAGS)
selftest_runner_fake_LDADD = $(GLIB_LIBS)

if HAVE_CMOCKA
UNIT_TESTS += selftest/unit/runner_cell
selftest_unit_runner_cell_CPPFLAGS = $(RUNNER_CPPFLAGS) $(CMOCKA_CFLAGS)
selftest_unit_runner_cell_LDADD = runner/librunner.la $(CMOCKA_LIBS)

UNIT_TESTS += selftest/unit/runner_event
selftest_unit_runner_event_CPPFLAGS = $(RUNNER_CPPFLAGS) $(CMOCKA_CFLAGS)
selftest_unit_runner_event_LDADD = runner/librunner.la $(CMOCKA_LIBS)

UNIT_TESTS += selftest/unit/runner_explain
selftest_unit_runner_explain_CPPFLAGS = $(RUNNER_CPPFLAGS) $(CMOCKA_CFLAGS)
selftest_unit_runner_explain_LDADD = runner/librunner.la $(CMOCKA_LIBS)

UNIT_TESTS += selftest/unit/runner_families
selftest_unit_runner_families_CPPFLAGS = $(RUNNER_CPPFLAGS) $(CMOCKA_CFLAGS)
selftest_unit_runner_families_LDADD = runner/librunner.la $(CMOCKA_LIBS)

UNIT_TESTS += selftest/unit/runner_findings
selftest_unit_runner_findings_CPPFLAGS = $(RUNNER_CPPFLAGS) $(CMOCKA_CFLAGS)
selftest_unit_runner_findings_LDADD = runner/librunner.la $(CMOCKA_LIBS)

UNIT_TESTS += selftest/unit/runner_fuzz
selftest_unit_runner_fuzz_CPPFLAGS = $(RUNNER_CPPFLAGS) $(CMOCKA_CFLAGS)
selftest_unit_runner_fuzz_LDADD = runner/librunner.la $(CMOCKA_LIBS)

UNIT_TESTS += selftest/unit/runner_patterns
selftest_unit_runner_patterns_CPPFLAGS = $(RUNNER_CPPFLAGS) $(CMOCKA_CFLAGS)
selftest_unit_runner_patterns_LDADD = runner/librunner.la $(CMOCKA_LIBS)

UNIT_TESTS += selftest/unit/runner_support
selftest_unit_runner_support_CPPFLAGS = $(RUNNER_CPPFLAGS) $(CMOCKA_CFLAGS)
selftest_unit_runner_support_LDADD = runner/librunner.la $(CMOCKA_LIBS)

UNIT_TESTS += selftest/unit/runner_silence
selftest_unit_runner_silence_CPPFLAGS = $(RUNNER_CPPFLAGS) $(CMOCKA_CFLAGS)
selftest_unit_runner_silence_LDADD = runner/librunner.la $(CMOCKA_LIBS)

UNIT_TESTS += selftest/unit/runner_globs
selftest_unit_runner_globs_CPPFLAGS = $(RUNNER_CPPFLAGS) $(CMOCKA_CFLAGS)
selftest_unit_runner_globs_LDADD = runner/librunner.la $(CMOCKA_LIBS)
endif
endif
