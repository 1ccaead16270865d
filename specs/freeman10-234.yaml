name: freeman10-234
source: Freeman, Constructing Pairing-Friendly Elliptic Curves with Embedding Degree 10; the tower is pairsmith's
note: This curve falls short of 128-bit security.
prime: 25*u^4 + 25*u^3 + 25*u^2 + 10*u + 3
order: 25*u^4 + 25*u^3 + 15*u^2 + 5*u + 1
trace: 10*u^2 + 5*u + 3
embedding_degree: 10
u: -0x247a9db169fc722
a: -3
b: 0x248268b780fa06cef9c31295050153fd4c6f94dbbe621d5d68da6487f2b
tower:
  - z^5 + z + 36 = 0
  - w^2 = z
twist: D
