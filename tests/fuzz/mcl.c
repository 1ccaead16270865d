/* For mcl's curves of 32 bytes. Its decompression and hashing there follow no standard, so they are left out.
 */
#include <mcl/bn_c384_256.h>
#include <string.h>

#include "peer.h"

#define FP_BYTES ((size_t)32)

static void put(uint8_t *out, const void *value, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint8_t little[sizeof(mclBnFp)] = {0};

        mclBnFp_getLittleEndian(little, sizeof little, (const mclBnFp *)value + i);
        for (size_t j = 0; j < FP_BYTES; j++) {
            *out++ = little[FP_BYTES - 1 - j];
        }
    }
}

/* Reads x and y, each of `degree` coefficients, and sets z. Tells whether all are below p. */
static int get(void *point, size_t degree, const uint8_t *in)
{
    static const uint8_t infinity[4 * FP_BYTES] = {0};
    uint8_t again[4 * FP_BYTES];
    mclBnFp *coefficients = point;

    memset(point, 0, 3 * degree * sizeof(mclBnFp));
    for (size_t i = 0; i < 2 * degree; i++) {
        mclBnFp_setBigEndianMod(&coefficients[i], in + i * FP_BYTES, FP_BYTES);
    }
    mclBnFp_setInt(&coefficients[2 * degree], memcmp(in, infinity, 2 * degree * FP_BYTES) != 0);
    put(again, point, 2 * degree);
    return memcmp(again, in, 2 * degree * FP_BYTES) == 0;
}

int peer_start(int curve)
{
    const int status = mclBn_init(curve, MCLBN_COMPILED_TIME_VAR);

    mclBn_verifyOrderG2(1);
    return status;
}

#define DEFINE_GROUP(g, G, degree)                                                                           \
    int peer_##g##_is_valid(const uint8_t *point)                                                            \
    {                                                                                                        \
        mclBn##G t;                                                                                          \
        return get(&t, degree, point) && mclBn##G##_isValid(&t);                                             \
    }                                                                                                        \
    void peer_##g##_mul(uint8_t *out, const uint8_t *point, const uint8_t *scalar)                           \
    {                                                                                                        \
        mclBn##G t;                                                                                          \
        mclBnFr k;                                                                                           \
        get(&t, degree, point);                                                                              \
        mclBnFr_setBigEndianMod(&k, scalar, FP_BYTES);                                                       \
        mclBn##G##_mul(&t, &t, &k);                                                                          \
        mclBn##G##_normalize(&t, &t);                                                                        \
        if (mclBn##G##_isZero(&t)) {                                                                         \
            memset(&t, 0, sizeof t);                                                                         \
        }                                                                                                    \
        put(out, &t, (size_t)2 * (degree));                                                                  \
    }

DEFINE_GROUP(g1, G1, 1)
DEFINE_GROUP(g2, G2, 2)

void peer_product(uint8_t *out, const uint8_t *p, const uint8_t *q, size_t n)
{
    mclBnGT product, e;
    mclBnG1 a;
    mclBnG2 b;

    mclBnGT_setInt(&product, 1);
    for (size_t i = 0; i < n; i++) {
        get(&a, 1, p + i * 2 * FP_BYTES);
        get(&b, 2, q + i * 4 * FP_BYTES);
        mclBn_pairing(&e, &a, &b);
        mclBnGT_mul(&product, &product, &e);
    }
    put(out, &product, 12);
}
