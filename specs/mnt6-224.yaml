name: mnt6-224
source: PBC library, parameter set d224; the tower is pairsmith's
note: This curve falls short of 128-bit security.
prime: 4*u^2 + 1
order: 4*u^2 - 2*u + 1
trace: 2*u + 1
embedding_degree: 6
u: 0x5f9169f596e282e5a38ec4d8f682
a: 0x11c4b1a7e60af16146fbdf114208d560d241d8797fe9a2294c653a70
b: 0x5d038bb0181fb15962aa4dc1fdf133178a8db58790c8911b8a0b8b45
tower:
  - z^3 = 5
  - w^2 = z
twist: D
