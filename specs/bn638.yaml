name: bn638
source: Azarderakhsh et al., optimal ate pairing on ARM and NEON; u, b and g1 as in TPM 2.0 BN_P638
# Estimate: Guillevic and Singh's TNFS simulation (a third-party copy of its table).
security_bits: 157
family: bn
u: 2^158 - 2^128 - 2^68 + 1
b: 257
tower:
  - i^2 = -1
  - v^3 = 16 + i
  - w^2 = v
twist: D
g1:
  x: -1
  y: 16
