name: bn446-beta2
source: Azarderakhsh et al., optimal ate pairing on ARM and NEON, second tower; b and g1 as in RELIC
# Estimate: Guillevic and Singh's TNFS simulation (a third-party copy of its table).
security_bits: 132
family: bn
u: 2^110 + 2^36 + 1
b: 257
tower:
  - i^2 = -2
  - v^3 = 1 + i
  - w^2 = v
twist: M
g1:
  x: -1
  y: 16
