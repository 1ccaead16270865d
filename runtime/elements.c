/* Tests on stored elements of any field or point type, whose coefficients may be a little above p. */

/* Brings each coefficient below p. */
MAYBE_UNUSED static void make_canonical(void *element, size_t bytes)
{
    limb *end = (limb *)element + (bytes >> (LIMB_SHIFT - 3));
    limb less[LIMBS];

    for (limb *x = (limb *)element; x != end; x += LIMBS) {
        copy_if(x, less, sizeof less, ~mask_of_bit(subtract_limbs(less, x, modulus, LIMBS)));
    }
    wipe(less, sizeof less);
}

MAYBE_UNUSED static limb mask_if_zero_element(const void *element, size_t bytes)
{
    const limb *end = (const limb *)element + (bytes >> (LIMB_SHIFT - 3));
    limb mask = ~(limb)0;

    for (const limb *x = (const limb *)element; x != end; x += LIMBS) {
        limb from_zero = 0, from_p = 0;
        for (size_t i = 0; i < LIMBS; i++) {
            from_zero |= x[i];
            from_p |= x[i] ^ modulus[i];
        }
        mask &= mask_if_zero(from_zero) | mask_if_zero(from_p);
    }
    return mask;
}

MAYBE_UNUSED static limb mask_if_equal_elements(const void *a, const void *b, size_t bytes)
{
    limb x[2][LIMBS];
    limb difference = 0;

    for (size_t at = 0; at < bytes >> (LIMB_SHIFT - 3); at += LIMBS) {
        for (size_t i = 0; i < LIMBS; i++) {
            x[0][i] = ((const limb *)a)[at + i];
            x[1][i] = ((const limb *)b)[at + i];
        }
        make_canonical(x, sizeof x);
        for (size_t i = 0; i < LIMBS; i++) {
            difference |= x[0][i] ^ x[1][i];
        }
    }
    wipe(x, sizeof x);
    return mask_if_zero(difference);
}
