name: kss18-508
source: A curve of a family in Bos, Costello and Naehrig, Exponentiating in Pairing Groups; not compared with the paper's parameters
family: kss18
u: 2^64 - 2^51 + 2^47 + 2^28
b: 2
tower:
  - z^3 = -2
  - v^3 = z
  - w^2 = v
twist: D
