"""The number theory of G1, G2 and GT: endomorphisms, split scalars, membership and cofactors."""
