#include "mtest/events.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "mtest/protocol.h"

enum { CHECKSUM_DIGITS = 8, LAST_FIELDS = 12 };

static const char digits[] = "0123456789abcdef";
static bool enabled;
static char waiting[MTEST_EVENT_MAX];
static size_t waiting_length;

void mtest_events_enable(void)
{
    enabled = true;
}

bool mtest_events_enabled(void)
{
    return enabled;
}

struct mtest_digits mtest_digits(unsigned long long value, unsigned base)
{
    struct mtest_digits result = { "0x" };
    size_t length = base == 16 ? 3 : 1;

    for (unsigned long long rest = value; rest >= base; rest /= base)
        length++;
    result.text[length] = '\0';
    do {
        result.text[--length] = digits[value % base];
        value /= base;
    } while (value > 0);
    return result;
}

/* Text that does not fit is cut, and leaves room for the tabs of the fields after it. */
static size_t append_field(char *line, size_t length, const char *field)
{
    for (; *field && length < MTEST_EVENT_MAX - CHECKSUM_DIGITS - LAST_FIELDS - 1; field++)
        line[length++] = (unsigned char)*field < ' ' || *field == '\x7f' ? ' ' : *field;
    line[length++] = '\t';
    return length;
}

static size_t compose(char line[MTEST_EVENT_MAX], const char *name, va_list fields)
{
    size_t length = append_field(line, 0, MTEST_EVENT_MARK);

    for (const char *field = name; field; field = va_arg(fields, const char *))
        length = append_field(line, length, field);

    const uint32_t sum = mtest_event_checksum(line, length);

    for (int i = CHECKSUM_DIGITS - 1; i >= 0; i--)
        line[length++] = digits[sum >> (4 * i) & 15];
    line[length++] = '\n';
    return length;
}

static void write_all(const char *text, size_t length)
{
    while (length > 0) {
        const ssize_t written = write(STDOUT_FILENO, text, length);

        if (written >= 0) {
            text += written;
            length -= written;
        } else if (errno != EINTR && errno != EAGAIN) {
            _exit(1); /* nobody is left to hear a verdict */
        }
    }
}

void mtest_event(const char *name, ...)
{
    char line[MTEST_EVENT_MAX];
    va_list fields;

    if (!enabled)
        return;
    va_start(fields, name);
    write_all(line, compose(line, name, fields));
    va_end(fields);
}

void mtest_event_later(const char *name, ...)
{
    char line[MTEST_EVENT_MAX];
    va_list fields;

    if (!enabled)
        return;
    va_start(fields, name);
    const size_t length = compose(line, name, fields);
    va_end(fields);

    if (waiting_length + length > sizeof waiting)
        mtest_events_flush();
    memcpy(waiting + waiting_length, line, length);
    waiting_length += length;
}

void mtest_events_flush(void)
{
    write_all(waiting, waiting_length);
    waiting_length = 0;
}
