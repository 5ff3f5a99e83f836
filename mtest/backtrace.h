/* Says where a rank was when it died or got stuck. */
#ifndef MTEST_BACKTRACE_H
#define MTEST_BACKTRACE_H

/* Call it after MPI_Init, which installs handlers of its own. */
void mtest_backtrace_on_crash(void);

/* Sends a backtrace of this thread unless called again within that time; 0 for never. */
void mtest_backtrace_after(unsigned seconds);

#endif
