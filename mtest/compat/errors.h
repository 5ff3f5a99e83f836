/* Errors that the library finds by itself in a test written for MPICH's suite. */
#ifndef MTEST_COMPAT_ERRORS_H
#define MTEST_COMPAT_ERRORS_H

/* Prints it, and makes the test fail whatever count the test reports. Any thread may call it. */
__attribute__((format(printf, 1, 2))) void mtest_compat_error(const char *format, ...);
int mtest_compat_error_count(void);

#endif
