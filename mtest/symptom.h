/* The ways in which a cell fails, as the library and the runner both name them. Needs no MPI. */
#ifndef MTEST_SYMPTOM_H
#define MTEST_SYMPTOM_H

enum mtest_symptom {
    MTEST_NO_SYMPTOM,
    MTEST_WRONG_PAYLOAD,
    MTEST_WRONG_GUARD,
    MTEST_WRONG_GAP,
    MTEST_CHANGED_INPUT,
    MTEST_WRONG_STATUS,
    MTEST_ERROR_RETURN,
    MTEST_CPU_TOUCH,
    MTEST_OTHER_CRASH,
    MTEST_HANG,
    MTEST_LEAK,
    MTEST_LEFTOVER_MESSAGE,
    MTEST_WRITTEN_LATE,
    MTEST_GPU_ERROR,
    MTEST_OTHER_CHECK,
    MTEST_SYMPTOM_COUNT
};

/* In events and results. A null pointer ends them. */
static inline const char *const *mtest_symptom_names(void)
{
    static const char *const names[MTEST_SYMPTOM_COUNT + 1] = {
        [MTEST_NO_SYMPTOM] = "",
        [MTEST_WRONG_PAYLOAD] = "payload",
        [MTEST_WRONG_GUARD] = "guard",
        [MTEST_WRONG_GAP] = "gap",
        [MTEST_CHANGED_INPUT] = "input",
        [MTEST_WRONG_STATUS] = "status",
        [MTEST_ERROR_RETURN] = "error",
        [MTEST_CPU_TOUCH] = "touch",
        [MTEST_OTHER_CRASH] = "crash",
        [MTEST_HANG] = "hang",
        [MTEST_LEAK] = "leak",
        [MTEST_LEFTOVER_MESSAGE] = "leftover",
        [MTEST_WRITTEN_LATE] = "late_write",
        [MTEST_GPU_ERROR] = "gpu",
        [MTEST_OTHER_CHECK] = "check",
    };

    return names;
}

#endif
