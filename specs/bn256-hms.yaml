name: bn256-hms
source: Hankerson, Menezes and Scott, Software Implementation of Pairings
note: This curve falls short of 128-bit security.
family: bn
u: 0x6000000000001f2d
b: 3
tower:
  - i^2 = -2
  - v^3 = -1 - i
  - w^2 = v
twist: D
