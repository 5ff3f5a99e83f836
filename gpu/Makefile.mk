noinst_LTLIBRARIES += gpu/libgpunames.la
gpu_libgpunames_la_SOURCES = gpu/gpu.h gpu/names.c
