"""Miller vectors, final-exponent decompositions and addition chains: arithmetic on exponents."""
