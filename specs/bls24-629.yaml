name: bls24-629
source: u and b of Bos, Costello and Naehrig, Exponentiating in Pairing Groups, as Guillevic and Singh tabulate them
# Estimate: Guillevic and Singh's TNFS simulation (a third-party copy of its table).
security_bits: 212
family: bls24
u: 2^63 - 2^47 + 2^38
b: 4
tower:
  - i^2 = -1
  - s^2 = 1 + i
  - v^3 = s
  - w^2 = v
twist: M
