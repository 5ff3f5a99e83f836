/* What a trace tells the runner. Its exit counts only after the first, and without the second. */
#ifndef KNOWN_MARKS_H
#define KNOWN_MARKS_H

#define TRACE_BEGINS "the trace begins"
#define TRACE_GIVES_UP "the trace cannot go on"

#endif
