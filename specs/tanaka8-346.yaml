name: tanaka8-346
source: Tanaka and Nakamula's family with embedding degree 8; the tower is pairsmith's
note: This curve falls short of 128-bit security.
prime: 379906*u^6 + 799008*u^5 + 705346*u^4 + 333614*u^3 + 88945*u^2 + 12636*u + 745
order: 82*u^4 + 108*u^3 + 54*u^2 + 12*u + 1
trace: -82*u^3 - 108*u^2 - 54*u - 8
embedding_degree: 8
u: 0x5543df729c289a
a: 1/2
b: 0
tower:
  - i^2 = 2
  - w^4 = i
twist: M
