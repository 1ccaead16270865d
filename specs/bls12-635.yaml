name: bls12-635
source: u and b of Bos, Costello and Naehrig, Exponentiating in Pairing Groups, as Guillevic and Singh tabulate them
# Estimate: Guillevic and Singh's TNFS simulation (a third-party copy of its table).
security_bits: 152
family: bls12
u: 2^106 - 2^72 + 2^69 - 1
b: 1
tower:
  - i^2 = -1
  - v^3 = 1 + i
  - w^2 = v
twist: M
