nobase_pkglibexec_PROGRAMS += tests/coll/movement
nobase_pkglibexec_PROGRAMS += tests/coll/neighbors
nobase_pkglibexec_PROGRAMS += tests/coll/reduce_local
nobase_pkglibexec_PROGRAMS += tests/coll/reductions

nobase_pkglibexec_PROGRAMS += tests/rma/onesided
tests_rma_onesided_SOURCES = tests/rma/onesided.c tests/rma/window.c tests/rma/window.h
EXCHANGE = tests/pt2pt/axes.h tests/pt2pt/exchange.c tests/pt2pt/exchange.h
nobase_pkglibexec_PROGRAMS += tests/pt2pt/modes tests/pt2pt/partitioned tests/pt2pt/sendrecv tests/pt2pt/shift
tests_pt2pt_modes_SOURCES = tests/pt2pt/modes.c $(EXCHANGE)
tests_pt2pt_sendrecv_SOURCES = tests/pt2pt/sendrecv.c $(EXCHANGE)

nobase_pkglibexec_PROGRAMS += tests/datatype/pack
tests_datatype_pack_SOURCES = tests/datatype/pack.c tests/datatype/external32.c \
    tests/datatype/external32.h
nobase_pkglibexec_PROGRAMS += tests/io/files
tests_io_files_SOURCES = tests/io/files.c tests/io/access.c tests/io/access.h \
    tests/io/scratch.c tests/io/scratch.h

RMA_SCENARIO = tests/rma/scenario.c tests/rma/scenario.h
nobase_pkglibexec_PROGRAMS += tests/rma/atomic_counter tests/rma/lock_contention tests/rma/win_shared_query
tests_rma_atomic_counter_SOURCES = tests/rma/atomic_counter.c $(RMA_SCENARIO)
tests_rma_lock_contention_SOURCES = tests/rma/lock_contention.c $(RMA_SCENARIO)

nobase_pkglibexec_PROGRAMS += tests/threads/threads

TRAFFIC = tests/memory/traffic.c tests/memory/traffic.h
nobase_pkglibexec_PROGRAMS += tests/memory/allocators tests/memory/before_init tests/memory/device_after_init \
    tests/memory/devices tests/memory/hazards tests/memory/visibility
tests_memory_allocators_SOURCES = tests/memory/allocators.c tests/memory/alloc_kinds.c \
    tests/memory/alloc_kinds.h $(TRAFFIC)
tests_memory_before_init_SOURCES = tests/memory/before_init.c $(TRAFFIC)
tests_memory_device_after_init_SOURCES = tests/memory/device_after_init.c $(TRAFFIC)
tests_memory_devices_SOURCES = tests/memory/devices.c $(TRAFFIC)
tests_memory_hazards_SOURCES = tests/memory/hazards.c $(TRAFFIC)
tests_memory_visibility_SOURCES = tests/memory/visibility.c $(TRAFFIC)
# The fault injector maps this program's device memory, as an MPI would.
tests_memory_hazards_LDFLAGS = $(AM_LDFLAGS) -export-dynamic

# The adapter has a compiler of its own, so that no other build needs C++.
nobase_pkglibexec_PROGRAMS += tests/shmem/collectives
tests_shmem_collectives_SOURCES = tests/shmem/collectives.c tests/shmem/adapter.h
tests_shmem_collectives_LDADD = tests/shmem/adapter.o $(SHMEM_LIBS) $(LDADD)
tests_shmem_collectives_LINK = $(LIBTOOL) $(AM_V_lt) --tag=CC --mode=link $(SHMEM_LINKER) \
    -pthread $(CFLAGS) $(LDFLAGS) -o $@
EXTRA_DIST += tests/shmem/none.c tests/shmem/nvshmem.cpp tests/shmem/openshmem.c \
    tests/shmem/rocshmem.cpp
CLEANFILES += tests/shmem/adapter.o

tests/shmem/adapter.o: $(SHMEM_ADAPTER) tests/shmem/adapter.h config.status
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(SHMEM_COMPILER) $(AM_CPPFLAGS) $(SHMEM_CPPFLAGS) $(CPPFLAGS) \
	    -Wall -Wextra $(CFLAGS) -c -o $@ $(srcdir)/$(SHMEM_ADAPTER)
