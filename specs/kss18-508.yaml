name: kss18-508
source: u and b of Bos, Costello and Naehrig, Exponentiating in Pairing Groups, as Guillevic and Singh tabulate them
# Estimate: Guillevic and Singh's TNFS simulation (a third-party copy of its table).
security_bits: 179
family: kss18
u: 2^64 - 2^51 + 2^47 + 2^28
b: 2
tower:
  - z^3 = -2
  - v^3 = z
  - w^2 = v
twist: D
