// Compiled for each library, with its header forced in and PREFIX and UPPER_PREFIX defined.
#include "binding.hpp"

#define PASTE(a, b) a##_##b
#define JOIN(a, b) PASTE(a, b)
#define API(name) JOIN(PREFIX, name)
#define CONSTANT(name) JOIN(UPPER_PREFIX, name)

namespace
{

// Stands for a pointer to whichever type the library's prototype asks for.
struct Any {
    const void *pointer;
    template <typename T> operator T *() const
    {
        return static_cast<T *>(const_cast<void *>(pointer));
    }
};

void gt_generator(void *out)
{
    API(g1) p;
    API(g2) q;
    API(g1_generator)(&p);
    API(g2_generator)(&q);
    API(pairing)(Any{out}, &p, &q);
}

} // namespace

#define GROUP(g, size, generator, combine, scale, negate)                                                    \
    {#g,                                                                                                     \
     sizeof(API(g)),                                                                                         \
     CONSTANT(size),                                                                                         \
     [](void *out) { generator(Any{out}); },                                                                 \
     [](void *out, const uint8_t *in, size_t len) { return API(g##_from_bytes)(Any{out}, in, len); },        \
     [](uint8_t *out, const void *a) { API(g##_to_bytes)(out, Any{a}); },                                    \
     [](void *out, const void *a, const void *b) { API(combine)(Any{out}, Any{a}, Any{b}); },                \
     [](void *out, const void *a, const uint8_t *scalar) { API(scale)(Any{out}, Any{a}, scalar); },          \
     negate}

const Library library = {
    GROUP(g1, G1_BYTES, API(g1_generator), g1_add, g1_mul,
          [](void *out, const void *a) { API(g1_neg)(Any{out}, Any{a}); }),
    GROUP(g2, G2_BYTES, API(g2_generator), g2_add, g2_mul,
          [](void *out, const void *a) { API(g2_neg)(Any{out}, Any{a}); }),
    GROUP(gt, GT_BYTES, gt_generator, gt_mul, gt_exp, nullptr),
    CONSTANT(SCALAR_BYTES),
    [](void *out, const void *p, const void *q) { API(pairing)(Any{out}, Any{p}, Any{q}); },
    [](const void *p, const void *q, size_t n) { return API(pairing_check)(Any{p}, Any{q}, n); },
    API(self_test),
};
