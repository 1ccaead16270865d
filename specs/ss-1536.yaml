name: ss-1536
source: Made for pairsmith, with the sizes of the k = 2 curve in Hankerson, Menezes and Scott, Software Implementation of Pairings
# r is the prime 2^255 + 2^j + 1 with the least j > 0.
# p is the least prime h*r - 1 above 2^1535 with h a multiple of 4.
prime: 2^1535 + 0x9bf7ffffffffe7ffffffffe1ffffffffebfffffffff88000000000f00000000117
order: 2^255 + 2^41 + 1
trace: 0
embedding_degree: 2
a: 1
b: 0
tower:
  - i^2 = -1
# With this type the map from the twist is the distortion map (x, y) -> (-x, i*y).
twist: M
