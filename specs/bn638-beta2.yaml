name: bn638-beta2
source: Azarderakhsh et al., optimal ate pairing on ARM and NEON, second tower; u, b and g1 as in TPM 2.0 BN_P638
# Estimate: Guillevic and Singh's TNFS simulation (a third-party copy of its table).
security_bits: 157
family: bn
u: 2^158 - 2^128 - 2^68 + 1
b: 257
tower:
  - i^2 = -2
  - v^3 = 1 + i
  - w^2 = v
twist: M
g1:
  x: -1
  y: 16
