EXTRA_DIST += gpu/sim/hip/stubs.awk

if BUILD_HIP
simhipdir = $(pkglibdir)/sim/hip
simhip_LTLIBRARIES = gpu/sim/hip/libamdhip64.la

gpu_sim_hip_libamdhip64_la_SOURCES = \
    gpu/sim/stub.h gpu/sim/hip/device.c gpu/sim/hip/error.c gpu/sim/hip/hip.h \
    gpu/sim/hip/memory.c gpu/sim/hip/special.c gpu/sim/hip/stream.c
nodist_gpu_sim_hip_libamdhip64_la_SOURCES = gpu/sim/hip/stubs.c
gpu_sim_hip_libamdhip64_la_CPPFLAGS = $(AM_CPPFLAGS) $(HIP_CPPFLAGS)
gpu_sim_hip_libamdhip64_la_LDFLAGS = \
    -Wl,-z,nodelete -version-info $(HIP_MAJOR) -export-symbols-regex '^(_*hip|memtrix_sim_)'
gpu_sim_hip_libamdhip64_la_LIBADD = gpu/sim/libcore.la
CLEANFILES += gpu/sim/hip/stubs.c

gpu/sim/hip/stubs.c: gpu/sim/hip/stubs.awk config.status
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(CC) $(CPPFLAGS) $(HIP_CPPFLAGS) -E -P -include hip/hip_runtime_api.h -x c /dev/null | \
	    $(AWK) -f $(srcdir)/gpu/sim/hip/stubs.awk >$@.tmp && mv $@.tmp $@

if HAVE_CMOCKA
UNIT_TESTS += selftest/unit/gpu_sim_hip
selftest_unit_gpu_sim_hip_CFLAGS = $(GPU_TEST_CFLAGS) $(HIP_CPPFLAGS)
selftest_unit_gpu_sim_hip_LDADD = gpu/sim/hip/libamdhip64.la $(CMOCKA_LIBS)
endif
endif
