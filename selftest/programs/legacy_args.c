/* Prints what the library makes of its arguments. The first is a mode of dtp_args, `readers` or
 * `masks`. */
#include "mtest/compat/mpitest.h"
#include "mtest/parse.h"

enum { READERS = MTEST_DTP_GACC + 1, MASKS };

static void print_cases(enum mtest_dtp_mode mode, const char *words)
{
    struct dtp_args args;

    dtp_args_init_arg(&args, mode, words);
    while (dtp_args_get_next(&args)) {
        printf("%s %s %d", MTest_memtype_name(args.u.coll.evenmem),
               MTest_memtype_name(args.u.coll.oddmem), args.count);
        if (args.basic_type)
            printf(" %s seed=%d size=%d", args.basic_type, args.seed, args.testsize);
        if (mode == MTEST_DTP_PT2PT)
            printf(" %d", args.u.pt2pt.recvcnt);
        if (mode == MTEST_DTP_GACC)
            printf(" %s", MTest_memtype_name(args.u.rma.resultmem));
        putchar('\n');
    }
    dtp_args_finalize(&args);
}

static void print_readers(const char *words)
{
    MTestArgList *list = MTestArgListCreate_arg(words);
    const int number = MTestArgListGetInt(list, "int");
    const long large = MTestArgListGetLong(list, "long");
    int count = 0;
    int *numbers = MTestParseIntList(MTestArgListGetString(list, "list"), &count);

    printf("%d %ld %d:%d %d %ld %s %s %s\n", number, large, count, numbers[count - 1],
           MTestArgListGetInt_with_default(list, "flag", 7),
           MTestArgListGetLong_with_default(list, "absent", 8),
           MTestArgListGetString_with_default(list, "absent", "nine"),
           MTest_memtype_name(MTestArgListGetMemType(list, "mem")),
           MTest_memtype_name(MTestArgListGetMemType(list, "absent")));
    free(numbers);
    MTestArgListDestroy(list);

    char **strings = MTestParseStringList("a,b", &count);

    printf("%s %s\n", strings[count - 1], MTest_memtype_name(MTest_memtype_random()));
    MTestFreeStringList(strings, count);
}

static const char *mask(const char *variable)
{
    const char *value = getenv(variable);

    return value ? value : "-";
}

int main(int argc, char **argv)
{
    static const char *const modes[] = { "nocount", "count",   "coll",  "pt2pt", "rma",
                                         "gacc",    "readers", "masks", NULL };
    const size_t mode = mtest_parse_choice("mode", argc > 1 ? argv[1] : "", modes);

    if (mode == READERS) {
        print_readers(argv[2]);
    } else if (mode == MASKS) {
        MTest_Init(&argc, &argv);
        printf("%s %s %s\n", mask("CUDA_VISIBLE_DEVICES"), mask("HIP_VISIBLE_DEVICES"),
               mask("ZE_AFFINITY_MASK"));
        MTest_Finalize(0);
    } else {
        print_cases(mode, argv[2]);
    }
    return 0;
}
