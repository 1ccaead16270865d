name: kss16-330
source: u and a of Barbulescu and Duquesne, as Guillevic and Singh tabulate them
# Estimate: half the bits of r. The field has 141 in Guillevic and Singh's TNFS simulation (a third-party copy of its table).
security_bits: 128
family: kss16
u: -2^34 + 2^27 - 2^23 + 2^20 - 2^11 + 1
a: 1
b: 0
tower:
  - i^2 = -2
  - s^2 = i
  - v^2 = s
  - w^2 = v
twist: M
