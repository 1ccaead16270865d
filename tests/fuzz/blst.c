#include <blst.h>
#include <string.h>

#include "peer.h"

#define FP_BYTES 48

static void put(uint8_t *out, const void *value, size_t size)
{
    for (size_t i = 0; i < size / sizeof(blst_fp); i++) {
        blst_bendian_from_fp(out + i * FP_BYTES, (const blst_fp *)value + i);
    }
}

/* Whether every coefficient is below p. */
static int get(void *value, size_t size, const uint8_t *in)
{
    uint8_t again[sizeof(blst_p2_affine)];

    for (size_t i = 0; i < size / sizeof(blst_fp); i++) {
        blst_fp_from_bendian((blst_fp *)value + i, in + i * FP_BYTES);
    }
    put(again, value, size);
    return memcmp(again, in, size) == 0;
}

int peer_start(int curve)
{
    return curve;
}

#define DEFINE_GROUP(g, p)                                                                                   \
    int peer_##g##_is_valid(const uint8_t *point)                                                            \
    {                                                                                                        \
        blst_##p##_affine a;                                                                                 \
        return get(&a, sizeof a, point) && blst_##p##_affine_on_curve(&a) && blst_##p##_affine_in_##g(&a);   \
    }                                                                                                        \
    static void put_##g(uint8_t *out, const blst_##p *point)                                                 \
    {                                                                                                        \
        blst_##p##_affine a;                                                                                 \
        blst_##p##_to_affine(&a, point);                                                                     \
        put(out, &a, sizeof a);                                                                              \
    }                                                                                                        \
    void peer_##g##_mul(uint8_t *out, const uint8_t *point, const uint8_t *scalar)                           \
    {                                                                                                        \
        blst_##p##_affine a;                                                                                 \
        blst_##p t;                                                                                          \
        blst_scalar k;                                                                                       \
        get(&a, sizeof a, point);                                                                            \
        blst_##p##_from_affine(&t, &a);                                                                      \
        blst_scalar_from_bendian(&k, scalar);                                                                \
        blst_##p##_mult(&t, &t, k.b, 256);                                                                   \
        put_##g(out, &t);                                                                                    \
    }                                                                                                        \
    int peer_##g##_decompress(uint8_t *out, const uint8_t *in)                                               \
    {                                                                                                        \
        blst_##p##_affine a = {0};                                                                           \
        const int valid = blst_##p##_uncompress(&a, in) == BLST_SUCCESS && blst_##p##_affine_in_##g(&a);     \
        put(out, &a, sizeof a);                                                                              \
        return valid;                                                                                        \
    }                                                                                                        \
    void peer_##g##_hash(uint8_t *out, const uint8_t *msg, size_t msg_len, const uint8_t *dst,               \
                         size_t dst_len)                                                                     \
    {                                                                                                        \
        blst_##p t;                                                                                          \
        blst_hash_to_##g(&t, msg, msg_len, dst, dst_len, NULL, 0);                                           \
        put_##g(out, &t);                                                                                    \
    }

DEFINE_GROUP(g1, p1)
DEFINE_GROUP(g2, p2)

void peer_product(uint8_t *out, const uint8_t *p, const uint8_t *q, size_t n)
{
    blst_fp12 product = *blst_fp12_one(), f;
    blst_p1_affine a;
    blst_p2_affine b;

    for (size_t i = 0; i < n; i++) {
        get(&a, sizeof a, p + i * sizeof a);
        get(&b, sizeof b, q + i * sizeof b);
        if (!blst_p1_affine_is_inf(&a) && !blst_p2_affine_is_inf(&b)) {
            blst_miller_loop(&f, &b, &a);
            blst_fp12_mul(&product, &product, &f);
        }
    }
    blst_final_exp(&product, &product);
    put(out, &product, sizeof product);
}
