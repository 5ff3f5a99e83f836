#include "runner/platform.h"

#include "runner/text.h"

#include <stdlib.h>
#include <string.h>

static void add_place(struct platform *platform, json_t *place)
{
    g_autofree char *key = json_dumps(place, JSON_COMPACT | JSON_SORT_KEYS);

    if (!platform->ranks)
        platform->ranks = json_object();
    json_object_set(platform->ranks, key, place);
}

/* If any two ranks are on different nodes, then so are an even and an odd one. */
void platform_add_rank(struct platform *platform, unsigned ranks, const char *const *fields)
{
    const guint64 rank = g_ascii_strtoull(fields[0], NULL, 10);
    g_autoptr(json_t) place = json_object();

    set_number(place, "np", ranks);
    set_number(place, "rank", rank);
    set_text(place, "host", fields[1]);
    set_text(place, "device", fields[2]);
    set_text(place, "device_name", fields[3]);
    add_place(platform, place);
    if (rank == 0) {
        g_free(platform->first_host);
        platform->first_host = g_strdup(fields[1]);
    }
    platform->crossed_nodes |= platform->first_host && strcmp(platform->first_host, fields[1]) != 0;
}

void platform_add_places(struct platform *platform, const json_t *run)
{
    const json_t *places = json_object_get(run, "ranks");

    for (size_t i = 0; i < json_array_size(places); i++)
        add_place(platform, json_array_get(places, i));
    platform->crossed_nodes |= flag_of(run, "crossed_nodes");
}

static json_t *distinct(const json_t *places, const char *key)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    json_t *texts = json_array();

    for (size_t i = 0; i < json_array_size(places); i++) {
        const char *text = text_of(json_array_get(places, i), key);

        if (*text && g_hash_table_add(seen, (char *)text))
            json_array_append_new(texts, json_string(text));
    }
    return texts;
}

void platform_store(const struct platform *platform, json_t *run)
{
    json_t *places = json_array();

    for (void *entry = json_object_iter(platform->ranks); entry;
         entry = json_object_iter_next(platform->ranks, entry))
        json_array_append(places, json_object_iter_value(entry));
    json_object_set_new(run, "gpu", text_value(platform->gpu));
    json_object_set_new(run, "simulated", json_boolean(platform->simulated));
    json_object_set_new(run, "mpi", text_value(platform->mpi));
    json_object_set_new(run, "gpu_claim", text_value(platform->claim));
    json_object_set_new(run, "hosts", distinct(places, "host"));
    json_object_set_new(run, "devices", distinct(places, "device_name"));
    json_object_set_new(run, "crossed_nodes", json_boolean(platform->crossed_nodes));
    json_object_set_new(run, "ranks", places);
}

void platform_clear(struct platform *platform)
{
    g_free(platform->gpu);
    g_free(platform->mpi);
    g_free(platform->claim);
    g_free(platform->first_host);
    json_decref(platform->ranks);
}

char *platform_describe(const json_t *run)
{
    const char *mpi = text_of(run, "mpi"), *device = text_at(json_object_get(run, "devices"), 0);

    if (flag_of(run, "simulated"))
        device = "simulated, not hardware";
    else if (!*device)
        device = strcmp(text_of(run, "gpu"), "none") == 0 ? "host only" : "device not recorded";
    return g_strdup_printf("%s, GPU back end %s (%s)", *mpi ? mpi : "an MPI that was not probed",
                           text_of(run, "gpu"), device);
}
