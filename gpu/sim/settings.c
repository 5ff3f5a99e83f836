#include "gpu/sim/settings.h"

#include "gpu/sim/sim.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct setting {
    const char *name;
    const char *fallback;
    const char *units; /* each is 1024 times the one before */
    uint64_t min;
    uint64_t max;
    const char *expected;
};

static const struct setting devices_setting = {
    .name = "MTEST_SIM_DEVICES",
    .fallback = "1",
    .units = "",
    .min = 1,
    .max = SIM_MAX_DEVICES,
    .expected = "a whole number from 1 to 16",
};

static const struct setting memory_setting = {
    .name = "MTEST_SIM_MEMORY",
    .fallback = "4G",
    .units = "KMG",
    .min = UINT64_C(1) << 20,
    .max = UINT64_C(256) << 30,
    .expected = "a size from 1M to 256G: a whole number of bytes, or one followed by K, M or G",
};

static bool parse(const struct setting *setting, const char *text, uint64_t *value)
{
    if (!isdigit((unsigned char)text[0]))
        return false;
    char *end;
    /* On overflow this is the largest value, which is past every limit. */
    const unsigned long long number = strtoull(text, &end, 10);
    unsigned shift = 0;
    if (*end != '\0') {
        const char *unit = strchr(setting->units, toupper((unsigned char)*end));
        if (!unit || end[1] != '\0')
            return false;
        shift = 10 * (unsigned)(unit - setting->units + 1);
    }
    if (number > setting->max >> shift)
        return false;
    *value = number << shift;
    return *value >= setting->min;
}

static bool read_setting(const struct setting *setting, uint64_t *value, char *message, size_t size)
{
    const char *text = getenv(setting->name);
    if (!text || text[0] == '\0')
        text = setting->fallback;
    if (parse(setting, text, value))
        return true;
    snprintf(message, size, "%s is \"%s\", but must be %s", setting->name, text, setting->expected);
    return false;
}

bool sim_settings_read(struct sim_settings *settings, char *message, size_t size)
{
    uint64_t devices, bytes;
    if (!read_setting(&devices_setting, &devices, message, size) ||
        !read_setting(&memory_setting, &bytes, message, size))
        return false;
    *settings = (struct sim_settings){ .devices = (int)devices, .bytes_per_device = bytes };
    return true;
}
