# MEMTRIX_SHMEM
# Chooses the adapter in tests/shmem, and checks that it builds against its library.
AC_DEFUN([MEMTRIX_SHMEM], [
AC_ARG_WITH([shmem], [AS_HELP_STRING([--with-shmem=openshmem|rocshmem|nvshmem],
    [require this SHMEM library (default: OpenSHMEM, if it is beside the MPI)])])
AC_ARG_VAR([SHMEM_CPPFLAGS], [flags that find the SHMEM library's headers])
AC_ARG_VAR([SHMEM_LIBS], [flags that link the SHMEM library])
AC_ARG_VAR([SHMEM_CXX], [C++ compiler for NVSHMEM (default: c++) or rocSHMEM (default: hipcc)])
AC_ARG_VAR([NVSHMEM_HOME], [NVSHMEM's folder])

AS_CASE([$with_shmem],
    [no], [memtrix_shmem=none.c],
    [""|yes|openshmem], [
        memtrix_shmem=openshmem.c
        : "${SHMEM_LIBS:=-loshmem}"],
    [nvshmem], [
        memtrix_shmem=nvshmem.cpp
        SHMEM_COMPILER="${SHMEM_CXX:=c++} -std=c++17" SHMEM_LINKER=$SHMEM_CXX
        : "${SHMEM_CPPFLAGS:=${NVSHMEM_HOME:+-isystem $NVSHMEM_HOME/include} $CUDA_CPPFLAGS}"
        : "${SHMEM_LIBS:=${NVSHMEM_HOME:+-L$NVSHMEM_HOME/lib -Wl,-rpath,$NVSHMEM_HOME/lib} -lnvshmem_host}"],
    [rocshmem], [
        memtrix_shmem=rocshmem.cpp
        SHMEM_COMPILER="${SHMEM_CXX:=hipcc} -std=c++17 -fgpu-rdc"
        SHMEM_LINKER="$SHMEM_CXX -Xcompiler -fgpu-rdc -Xcompiler --hip-link"
        : "${SHMEM_LIBS:=-lrocshmem -lhsa-runtime64}"],
    [AC_MSG_ERROR([--with-shmem takes openshmem, rocshmem or nvshmem, not "$with_shmem"])])
AS_CASE([$memtrix_shmem], [*.c], [SHMEM_COMPILER="$CC -std=c11" SHMEM_LINKER=$CC])

AC_MSG_CHECKING([for a SHMEM library])
echo 'int main(void) { return 0; }' >conftest.c
AS_IF([{ $CC -c conftest.c -o conftest.main.o &&
        $SHMEM_COMPILER -I$srcdir $MPI_CPPFLAGS $SHMEM_CPPFLAGS $CPPFLAGS -c \
            $srcdir/tests/shmem/$memtrix_shmem -o conftest.o &&
        $(echo " $SHMEM_LINKER" | sed 's/ -Xcompiler//g') $LDFLAGS conftest.main.o conftest.o \
            $MPI_LDFLAGS $SHMEM_LIBS $MPI_LIBS -o conftest; } >&AS_MESSAGE_LOG_FD 2>&1],
    [], [AS_CASE([$with_shmem], [""|no], [memtrix_shmem=none.c SHMEM_CPPFLAGS= SHMEM_LIBS=],
        [AC_MSG_FAILURE([--with-shmem=$with_shmem was given, but tests/shmem/$memtrix_shmem does not
build: set SHMEM_CPPFLAGS and SHMEM_LIBS])])])
rm -f conftest conftest.c conftest.o conftest.main.o
memtrix_shmem_summary=${memtrix_shmem%.*}
AC_MSG_RESULT([$memtrix_shmem_summary])

AC_SUBST([SHMEM_ADAPTER], [tests/shmem/$memtrix_shmem])
AC_SUBST([SHMEM_COMPILER])
AC_SUBST([SHMEM_LINKER])
AM_CONDITIONAL([HAVE_OPENSHMEM], [test "$memtrix_shmem" = openshmem.c])
])
