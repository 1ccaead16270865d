name: bls24-629
source: A curve of a family in Bos, Costello and Naehrig, Exponentiating in Pairing Groups; not compared with the paper's parameters
family: bls24
u: 2^63 - 2^47 + 2^38
b: 4
tower:
  - i^2 = -1
  - s^2 = 1 + i
  - v^3 = s
  - w^2 = v
twist: M
