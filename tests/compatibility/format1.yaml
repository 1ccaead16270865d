# The papers' curve as a user would write it in format 1.
format: 1
name: bn254
prime: 36*u^4 + 36*u^3 + 24*u^2 + 6*u + 1
order: 36*u^4 + 36*u^3 + 18*u^2 + 6*u + 1
trace: 6*u^2 + 1
embedding_degree: 12
u: -(2^62 + 2^55 + 1)
b: 2
tower:
  - i^2 = -1
  - v^3 = 1 + i
  - w^2 = v
twist: D
coordinates: projective
g1: {x: -1, y: 1}
pairing: optimal-ate
final_exp: exact
prefix: legacy
security_bits: 100
