"""A small hand-written library, for testing the drivers apart from the generator."""

from types import SimpleNamespace

from pairsmith.run.cores import CORES

HEADER = """
#include <stddef.h>
#include <stdint.h>
#define TOY_BYTES 24
#define TOY_REFUSED (-3)
typedef struct { uint32_t word[5]; } toy_value;
int toy_weigh(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j);
"""

SOURCE = """
#include "toy.h"
static const uint8_t table[3000] = {1, 2, 3};
int toy_weigh(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j)
{ return a + 2*b + 3*c + 4*d + 5*e + 6*f + 7*g + 8*h + 9*i + 10*j; }
void toy_add(uint8_t *out, const uint8_t *a, size_t n) { while (n--) out[n] += a[n]; }
int toy_second(const uint8_t *const *rows) { return rows[1][0]; }
int toy_look_up(size_t i) { return table[i]; }
void toy_deep(void) { volatile uint8_t a[1000]; for (int i = 0; i < 1000; i++) a[i] = 0; }
void toy_idle(void) { __asm__ volatile(".rept 1500\\nnop\\n.endr"); }
void toy_empty(void) {}
"""

TOY = SimpleNamespace(
    prefix="toy", files={"toy.h": HEADER, "toy.c": SOURCE}, manifest={"cflags": []}, kernels=[]
)
CORE_NAMES = sorted({core.name for core in CORES.values()})
