#include "runner/supervise/site.h"

#include "runner/base/text.h"
#include "runner/supervise/scratch.h"

#include <string.h>

bool site_open(struct site *site, const struct options *options, const struct suite *suite,
               GError **error)
{
    *site = (struct site){ .options = options, .suite = suite };
    return launcher_open(&site->launcher, options, suite, error);
}

void site_clear(struct site *site)
{
    if (site->scratch)
        scratch_folder_remove(site->scratch);
    g_free(site->scratch);
    g_free(site->rerun);
    g_free(site->first_host);
    experience_clear(&site->experience);
    platform_clear(&site->platform);
    launcher_clear(&site->launcher);
}

/* If any two ranks are on different nodes, then so are an even and an odd one. */
void site_note_rank(struct site *site, unsigned ranks, const struct event *event)
{
    const char *const *fields = event->fields;
    const struct place place = { ranks, g_ascii_strtoull(fields[0], NULL, 10), fields[1], fields[2],
                                 fields[3] };

    platform_add_place(&site->platform, place);
    if (place.rank == 0)
        replace_text(&site->first_host, place.host);
    site->platform.crossed_nodes |= site->first_host && strcmp(site->first_host, place.host) != 0;
}

struct command site_command(const struct site *site, const struct job *job,
                            const GPtrArray *plain_settings)
{
    return launcher_command(&site->launcher,
                            (struct launch_request){ job->line, job->profile, job->ranks,
                                                     site->scratch, plain_settings });
}
