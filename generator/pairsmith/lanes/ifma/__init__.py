"""Runs whole procedures in the eight 52-bit lanes of AVX-512 IFMA."""
