#include "runner/cell/first_release.h"

#include "gpu/gpu.h"

#include <string.h>

/* The first that a message holds decides. */
static const struct {
    const char *words;
    enum mtest_symptom kind;
} wordings[] = {
    { " returned an error: ", MTEST_ERROR_RETURN },
    { ": payload ", MTEST_WRONG_PAYLOAD },
    { ": input ", MTEST_CHANGED_INPUT },
    { ": guard ", MTEST_WRONG_GUARD },
    { " byte at offset ", MTEST_WRONG_GAP },
    { ": status: ", MTEST_WRONG_STATUS },
    { "device memory leaks", MTEST_LEAK },
};

static void read_crash(struct symptom *symptom, const char *message)
{
    const char *name = strstr(message, ": SIG");
    g_autofree char *signal =
        name ? g_strndup(name + 2, strspn(name + 2, G_CSET_A_2_Z)) : g_strdup("");

    symptom->kind = strstr(message, "the CPU read or wrote device memory") ? MTEST_CPU_TOUCH
                                                                           : MTEST_OTHER_CRASH;
    SYMPTOM_SET(symptom->signal, signal);
}

static void read_error(struct symptom *symptom, const char *message, const char *words)
{
    const char *end = strstr(message, words), *call = end, *text = end + strlen(words);

    while (call > message && call[-1] != ' ')
        call--;
    g_snprintf(symptom->call, sizeof symptom->call, "%.*s", (int)(end - call), call);
    g_snprintf(symptom->text, sizeof symptom->text, "%.*s", (int)strcspn(text, ",:(\n"), text);
    /* Open MPI's text begins with the class. */
    if (g_str_has_prefix(symptom->text, "MPI_ERR_"))
        SYMPTOM_SET(symptom->error_class, symptom->text);
}

struct symptom first_release_symptom(const struct verdict *verdict)
{
    const char *message = verdict->message ? verdict->message : "";
    const bool is_plain = verdict->id && !id_has_pair(verdict->id);
    struct symptom symptom = { .kind = MTEST_OTHER_CHECK };

    if (verdict->status == STATUS_TIMEOUT)
        symptom.kind = MTEST_HANG;
    if (verdict->status == STATUS_CRASH)
        read_crash(&symptom, message);
    for (size_t i = 0; !is_plain && symptom.kind == MTEST_OTHER_CHECK && i < G_N_ELEMENTS(wordings);
         i++) {
        if (strstr(message, wordings[i].words))
            symptom.kind = wordings[i].kind;
        if (symptom.kind == MTEST_ERROR_RETURN)
            read_error(&symptom, message, wordings[i].words);
    }
    symptom_take_message(&symptom, message);
    symptom_take_frames(&symptom, verdict->frames);
    return symptom;
}

static bool is_on_device(const char *memory)
{
    enum gpu_kind kind;

    return gpu_kind_parse(memory, &kind) && gpu_kind_relative(kind) == GPU_DEVICE;
}

bool first_release_verified_device_bytes(const struct verdict *verdict)
{
    return (is_on_device(id_value(verdict->id, "even")) ||
            is_on_device(id_value(verdict->id, "odd"))) &&
           verdict->bytes > 0 && !id_is_empty(verdict->id);
}

bool first_release_gave_up(const char *message)
{
    return strstr(message, "Memtrix's own bookkeeping") ||
           strstr(message, "memory cannot be freed") ||
           strstr(message, "no verdict can be trusted");
}
