name: bls12-635
source: A curve of a family in Bos, Costello and Naehrig, Exponentiating in Pairing Groups; not compared with the paper's parameters
family: bls12
u: 2^106 - 2^72 + 2^69 - 1
b: 1
tower:
  - i^2 = -1
  - v^3 = 1 + i
  - w^2 = v
twist: M
