// The C API of the library under test with its prefix and types erased, so that one build of the suite
// serves every curve and target.
#pragma once

#include <cstddef>
#include <cstdint>

struct Group {
    const char *name;
    size_t value_size;
    size_t encoded_size;
    void (*generator)(void *out);
    int (*from_bytes)(void *out, const uint8_t *in, size_t len);
    void (*to_bytes)(uint8_t *out, const void *a);
    void (*combine)(void *out, const void *a, const void *b);
    void (*scale)(void *out, const void *a, const uint8_t *scalar);
    void (*negate)(void *out, const void *a);
};

struct Library {
    Group g1, g2, gt;
    size_t scalar_size;
    void (*pairing)(void *out, const void *p, const void *q);
    int (*pairing_check)(const void *p, const void *q, size_t n);
    int (*self_test)();
};

extern const Library library;
