# MEMTRIX_COMPAT_CHECK(MACRO, DESCRIPTION, STATEMENTS)
# Defines MACRO if STATEMENTS compile with mpi.h.
AC_DEFUN([MEMTRIX_COMPAT_CHECK], [
AC_MSG_CHECKING([for $2])
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>]], [[$3]])], [
    AC_MSG_RESULT([yes])
    AC_DEFINE([$1], [1], [Define if there is $2.])
], [AC_MSG_RESULT([no])])
])

# MEMTRIX_COMPAT
# Fills in mpitestconf.h. It follows MEMTRIX_MPI and MEMTRIX_GPU.
AC_DEFUN([MEMTRIX_COMPAT], [
AC_CHECK_HEADERS([string.h unistd.h])

memtrix_compat_CPPFLAGS=$CPPFLAGS
CPPFLAGS="$MPI_CPPFLAGS $CPPFLAGS"
MEMTRIX_COMPAT_CHECK([HAVE_LONG_LONG], [long long], [return sizeof(long long);])
MEMTRIX_COMPAT_CHECK([HAVE_LONG_DOUBLE], [long double], [return sizeof(long double);])
MEMTRIX_COMPAT_CHECK([HAVE__BOOL], [_Bool], [return sizeof(_Bool);])
MEMTRIX_COMPAT_CHECK([HAVE_LONG_DOUBLE__COMPLEX], [long double _Complex],
    [return sizeof(long double _Complex);])
MEMTRIX_COMPAT_CHECK([USE_LONG_DOUBLE_COMPLEX], [MPI_C_LONG_DOUBLE_COMPLEX],
    [return sizeof(long double _Complex) + sizeof(MPI_C_LONG_DOUBLE_COMPLEX);])
MEMTRIX_COMPAT_CHECK([HAVE_MPI_WIN_CREATE], [MPI_Win_create], [return sizeof(&MPI_Win_create);])
MEMTRIX_COMPAT_CHECK([HAVE_MPI_IO], [MPI_File_open], [return sizeof(&MPI_File_open);])
MEMTRIX_COMPAT_CHECK([HAVE_MPI_INTEGER16], [MPI_INTEGER16], [return sizeof(MPI_INTEGER16);])
MEMTRIX_COMPAT_CHECK([HAVE_MPI_REAL16], [MPI_REAL16], [return sizeof(MPI_REAL16);])
MEMTRIX_COMPAT_CHECK([HAVE_MPI_COMPLEX32], [MPI_COMPLEX32], [return sizeof(MPI_COMPLEX32);])
CPPFLAGS=$memtrix_compat_CPPFLAGS

for memtrix_gpu in $memtrix_gpus_asked; do
    AS_CASE([$memtrix_gpu],
        [cuda], [AC_DEFINE([HAVE_CUDA], [1], [Define if CUDA was asked for.])],
        [hip], [AC_DEFINE([HAVE_HIP], [1], [Define if HIP was asked for.])],
        [ze], [AC_DEFINE([HAVE_ZE], [1], [Define if Level Zero was asked for.])])
done
])
