/* For the lists of entry points that are generated from a vendor's headers. A stub is weak, so it
 * stands only where the face has no definition. It reads no argument, and so fits any prototype. */
#ifndef GPU_SIM_STUB_H
#define GPU_SIM_STUB_H

/* Each face says so once, and returns its vendor's code for "not supported". */
int face_unsupported(const char *call);

#define STUB(name)                                                                                 \
    __attribute__((weak)) int name(void);                                                          \
    int name(void)                                                                                 \
    {                                                                                              \
        return face_unsupported(#name);                                                            \
    }

#endif
