/* Limbs, and the constant-time helpers that everything else is built on. A mask is all ones or zero. */

#if defined(__GNUC__) || defined(__clang__)
#define MAYBE_UNUSED __attribute__((unused))
#define NOINLINE __attribute__((noinline))
#define MAY_ALIAS __attribute__((may_alias))
#else
#define MAYBE_UNUSED
#define NOINLINE
#define MAY_ALIAS
#endif

#if LIMB_BITS == 64
#define LIMB_SHIFT 6
typedef int64_t signed_limb;
__extension__ typedef unsigned __int128 double_limb;
__extension__ typedef __int128 signed_double_limb;
#else
#define LIMB_SHIFT 5
typedef int32_t signed_limb;
typedef uint64_t double_limb;
typedef int64_t signed_double_limb;
#endif

typedef limb MAY_ALIAS any_limb;

/* Thumb-1 has no long multiplication and cannot set a register by a comparison. Compilers branch for both. */
#if defined(__thumb__) && !defined(__thumb2__)
#define THUMB_1 1
#else
#define THUMB_1 0
#endif

/* Hides a value from the optimiser, which could otherwise turn a mask into a branch. */
MAYBE_UNUSED static inline limb opaque(limb x)
{
#if defined(__GNUC__)
    __asm__("" : "+r"(x));
    return x;
#else
    volatile limb hidden = x;
    return hidden;
#endif
}

MAYBE_UNUSED static inline limb mask_of_bit(limb bit)
{
    return opaque(0 - opaque(bit));
}

MAYBE_UNUSED static inline limb mask_if_zero(limb x)
{
    return mask_of_bit((~x & (x - 1)) >> (LIMB_BITS - 1));
}

MAYBE_UNUSED static inline double_limb multiply_limbs(limb a, limb b)
{
#if THUMB_1
    limb a0 = a & 0xffff, a1 = a >> 16, b0 = b & 0xffff, b1 = b >> 16;
    limb low = opaque(a0 * b0);
    limb middle = opaque(a1 * b0 + (low >> 16));
    limb other = opaque(a0 * b1 + (middle & 0xffff));
    limb high = opaque(a1 * b1 + (middle >> 16) + (other >> 16));
    return (double_limb)high << 32 | other << 16 | (low & 0xffff);
#else
    return (double_limb)a * b;
#endif
}

/* out = a where the mask is set. Both are made of whole limbs. */
MAYBE_UNUSED static void copy_if(void *out, const void *a, size_t bytes, limb mask)
{
    any_limb *to = (any_limb *)out;
    const any_limb *from = (const any_limb *)a;
    for (size_t i = 0; i < bytes >> (LIMB_SHIFT - 3); i++) {
        to[i] ^= (to[i] ^ from[i]) & mask;
    }
}

/* Clears an object of whole limbs where the mask is set. */
MAYBE_UNUSED static void clear_if(void *object, size_t bytes, limb mask)
{
    any_limb *limbs = (any_limb *)object;
    for (size_t i = 0; i < bytes >> (LIMB_SHIFT - 3); i++) {
        limbs[i] &= ~mask;
    }
}

/* Clears an object of whole limbs, even if it is never read again. */
MAYBE_UNUSED NOINLINE static void wipe(void *object, size_t bytes)
{
    volatile any_limb *limbs = (volatile any_limb *)object;
    for (size_t i = 0; i < bytes >> (LIMB_SHIFT - 3); i++) {
        limbs[i] = 0;
    }
}

MAYBE_UNUSED NOINLINE static void wipe_bytes(void *object, size_t bytes)
{
    volatile uint8_t *each = (volatile uint8_t *)object;
    for (size_t i = 0; i < bytes; i++) {
        each[i] = 0;
    }
}

/* out = a + b, returning the carry. */
MAYBE_UNUSED static inline limb add_limbs(limb *out, const limb *a, const limb *b, size_t limbs)
{
    limb carry = 0;
    for (size_t i = 0; i < limbs; i++) {
#if THUMB_1
        limb sum = opaque(a[i] + b[i] + carry);
        carry = opaque(((a[i] & b[i]) | ((a[i] | b[i]) & ~sum)) >> (LIMB_BITS - 1));
#else
        double_limb sum = (double_limb)a[i] + b[i] + carry;
        carry = (limb)(sum >> LIMB_BITS);
#endif
        out[i] = (limb)sum;
    }
    return carry;
}

/* out = a - b, returning the borrow. */
MAYBE_UNUSED static inline limb subtract_limbs(limb *out, const limb *a, const limb *b, size_t limbs)
{
    limb borrow = 0;
    for (size_t i = 0; i < limbs; i++) {
#if THUMB_1
        limb difference = opaque(a[i] - b[i] - borrow);
        borrow = opaque(((~a[i] & b[i]) | ((~a[i] | b[i]) & difference)) >> (LIMB_BITS - 1));
#else
        double_limb difference = (double_limb)a[i] - b[i] - borrow;
        borrow = (limb)(difference >> LIMB_BITS) & 1;
#endif
        out[i] = (limb)difference;
    }
    return borrow;
}

/* A status chosen without a branch: `error` where the mask is set, else `otherwise`. */
MAYBE_UNUSED static inline int status_if(limb mask, int error, int otherwise)
{
    return otherwise ^ ((otherwise ^ error) & (int)(signed_limb)mask);
}
