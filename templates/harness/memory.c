/* The few functions that a compiler may call on its own, for images linked without a C library. */
#include <stddef.h>
#include <stdint.h>

typedef size_t __attribute__((may_alias)) word;

void *memcpy(void *to, const void *from, size_t size)
{
    unsigned char *out = to;
    const unsigned char *in = from;
    if ((((uintptr_t)out | (uintptr_t)in) & (sizeof(word) - 1)) == 0) {
        for (; size >= sizeof(word); size -= sizeof(word), out += sizeof(word), in += sizeof(word)) {
            *(word *)out = *(const word *)in;
        }
    }
    while (size--) {
        *out++ = *in++;
    }
    return to;
}

void *memset(void *to, int byte, size_t size)
{
    unsigned char *out = to;
    if (byte == 0 && ((uintptr_t)out & (sizeof(word) - 1)) == 0) {
        for (; size >= sizeof(word); size -= sizeof(word), out += sizeof(word)) {
            *(word *)out = 0;
        }
    }
    while (size--) {
        *out++ = (unsigned char)byte;
    }
    return to;
}

#ifdef __ARM_EABI__
/* Clang calls them by the names of the ARM run-time ABI, with the known alignment as a suffix. */
#define DEFINE_FOR_ALIGNMENT(n)                                                                              \
    void __aeabi_memcpy##n(void *to, const void *from, size_t size)                                          \
    {                                                                                                        \
        memcpy(to, from, size);                                                                              \
    }                                                                                                        \
    void __aeabi_memset##n(void *to, size_t size, int byte)                                                  \
    {                                                                                                        \
        memset(to, byte, size);                                                                              \
    }                                                                                                        \
    void __aeabi_memclr##n(void *to, size_t size)                                                            \
    {                                                                                                        \
        memset(to, 0, size);                                                                                 \
    }
DEFINE_FOR_ALIGNMENT()
DEFINE_FOR_ALIGNMENT(4)
DEFINE_FOR_ALIGNMENT(8)
#endif
