noinst_LTLIBRARIES += gpu/libgpunames.la gpu/sim/libcore.la gpu/libgpu.la

gpu_libgpunames_la_SOURCES = gpu/gpu.h gpu/names.c

gpu_sim_libcore_la_SOURCES = \
    gpu/sim/core.h gpu/sim/ipc.c gpu/sim/memory.c gpu/sim/ranges.c gpu/sim/ranges.h \
    gpu/sim/settings.c gpu/sim/settings.h gpu/sim/sim.h gpu/sim/state.c gpu/sim/stream.c \
    gpu/sim/table.c

gpu_libgpu_la_SOURCES = \
    gpu/backend.c gpu/backend.h gpu/builtin.c gpu/gpu.c gpu/none.c gpu/unbuilt.c
gpu_libgpu_la_LIBADD = gpu/libgpunames.la gpu/sim/libcore.la
