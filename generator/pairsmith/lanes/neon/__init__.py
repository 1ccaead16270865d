"""The ARMv7 NEON engine: two field elements at a time, in signed limbs."""
