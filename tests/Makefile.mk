noinst_PROGRAMS += tests/coll/movement
noinst_PROGRAMS += tests/coll/neighbors
noinst_PROGRAMS += tests/coll/reduce_local
noinst_PROGRAMS += tests/coll/reductions


noinst_PROGRAMS += tests/rma/onesided
tests_rma_onesided_SOURCES = tests/rma/onesided.c tests/rma/window.c tests/rma/window.h
EXCHANGE = tests/pt2pt/axes.h tests/pt2pt/exchange.c tests/pt2pt/exchange.h
noinst_PROGRAMS += tests/pt2pt/modes tests/pt2pt/partitioned tests/pt2pt/sendrecv tests/pt2pt/shift
tests_pt2pt_modes_SOURCES = tests/pt2pt/modes.c $(EXCHANGE)
tests_pt2pt_sendrecv_SOURCES = tests/pt2pt/sendrecv.c $(EXCHANGE)

noinst_PROGRAMS += tests/datatype/pack
tests_datatype_pack_SOURCES = tests/datatype/pack.c tests/datatype/external32.c \
    tests/datatype/external32.h
noinst_PROGRAMS += tests/io/files
tests_io_files_SOURCES = tests/io/files.c tests/io/access.c tests/io/access.h \
    tests/io/scratch.c tests/io/scratch.h
