/* Another library, seen through the bytes of to_bytes. Each of its predicates returns 1 or 0. */
#include <stddef.h>
#include <stdint.h>

int peer_start(int curve);
void peer_product(uint8_t *out, const uint8_t *p, const uint8_t *q, size_t n);

#define DECLARE_GROUP(g)                                                                                     \
    int peer_##g##_is_valid(const uint8_t *point);                                                           \
    void peer_##g##_mul(uint8_t *out, const uint8_t *point, const uint8_t *scalar);                          \
    int peer_##g##_decompress(uint8_t *out, const uint8_t *in);                                              \
    void peer_##g##_hash(uint8_t *out, const uint8_t *msg, size_t msg_len, const uint8_t *dst,               \
                         size_t dst_len);

DECLARE_GROUP(g1)
DECLARE_GROUP(g2)
