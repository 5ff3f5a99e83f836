/* Base types by name: a predefined type, or a signature such as MPI_INT:4+MPI_DOUBLE:8. */
#ifndef DTP_SIGNATURE_H
#define DTP_SIGNATURE_H

#include "dtp/types.h"

/* A signature is laid out like a C struct of arrays. The same text always gives the same type,
 * which lasts as long as the process. After a null result, `error` names the cause. Thread-safe. */
const struct dtp_type *dtp_signature_parse(const char *text, char *error, size_t error_size);

#endif
