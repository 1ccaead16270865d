/* A user's program as of format 1, with two curves in one image. It must always build, and always print
 * format1.txt. Add to both; never change what is there. */
#include <stdio.h>
#include <string.h>

#include "bls12_381.h"
#include "bn254.h"

static void show(const char *name, const uint8_t *bytes, size_t len)
{
    printf("%s ", name);
    for (size_t i = 0; i < len; i++) {
        printf("%02x", bytes[i]);
    }
    printf("\n");
}

#define SHOW_DECODED(curve, CURVE, group, GROUP, value)                                                      \
    curve##_##group##_to_bytes(bytes, value);                                                                \
    failures |= curve##_##group##_from_bytes(value, bytes, CURVE##_##GROUP##_BYTES);                         \
    show(#curve "_" #group, bytes, CURVE##_##GROUP##_BYTES)

/* Shows -(s + 1) times each generator, and their pairing to the power s + 1. */
#define DEFINE_EXERCISE(curve, CURVE)                                                                        \
    static int exercise_##curve(void)                                                                        \
    {                                                                                                        \
        uint8_t scalar[CURVE##_SCALAR_BYTES], bytes[CURVE##_GT_BYTES];                                       \
        curve##_g1 p[2];                                                                                     \
        curve##_g2 q[2];                                                                                     \
        curve##_gt e, power;                                                                                 \
        int failures = curve##_self_test();                                                                  \
        memset(scalar, 0xa5, sizeof scalar);                                                                 \
        curve##_g1_generator(&p[0]);                                                                         \
        curve##_g1_mul(&p[1], &p[0], scalar);                                                                \
        curve##_g1_add(&p[1], &p[1], &p[0]);                                                                 \
        curve##_g1_neg(&p[0], &p[1]);                                                                        \
        curve##_g2_generator(&q[0]);                                                                         \
        curve##_g2_mul(&q[1], &q[0], scalar);                                                                \
        curve##_g2_add(&q[1], &q[1], &q[0]);                                                                 \
        curve##_g2_neg(&q[0], &q[1]);                                                                        \
        curve##_pairing(&e, &p[0], &q[0]);                                                                   \
        curve##_gt_exp(&power, &e, scalar);                                                                  \
        curve##_gt_mul(&e, &e, &power);                                                                      \
        SHOW_DECODED(curve, CURVE, g1, G1, &p[0]);                                                           \
        SHOW_DECODED(curve, CURVE, g2, G2, &q[0]);                                                           \
        SHOW_DECODED(curve, CURVE, gt, GT, &e);                                                              \
        q[1] = q[0];                                                                                         \
        return failures | curve##_pairing_check(p, q, 2) | (curve##_pairing_check(p, q, 1) >= 0);            \
    }

DEFINE_EXERCISE(bn254, BN254)
DEFINE_EXERCISE(bls12_381, BLS12_381)

int main(void)
{
    const uint8_t message[] = "abc", tag[] = "FORMAT-1";
    uint8_t bytes[96];
    bls12_381_g1 p;
    bls12_381_g2 q;

    int failures = exercise_bn254();
    failures |= exercise_bls12_381();
    failures |= bls12_381_g1_hash(&p, message, sizeof message - 1, tag, sizeof tag - 1);
    bls12_381_g1_compress(bytes, &p);
    failures |= bls12_381_g1_decompress(&p, bytes, 48);
    show("bls12_381_g1_hash", bytes, 48);
    failures |= bls12_381_g2_hash(&q, message, sizeof message - 1, tag, sizeof tag - 1);
    bls12_381_g2_compress(bytes, &q);
    failures |= bls12_381_g2_decompress(&q, bytes, 96);
    show("bls12_381_g2_hash", bytes, 96);
    return failures != 0;
}
