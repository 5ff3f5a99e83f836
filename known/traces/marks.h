/* What a trace tells the runner. */
#ifndef KNOWN_MARKS_H
#define KNOWN_MARKS_H

#define TRACE_BEGINS "the trace begins"
#define TRACE_FINDS "the result is wrong"
#define TRACE_IS_REFUSED "MPI returns an error"
#define TRACE_GIVES_UP "the trace cannot go on"

#endif
