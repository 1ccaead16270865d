format: 1
name: bn254
family: bn
prime: 36*u^4 + 36*u^3 + 24*u^2 + 6*u + 1
order: 36*u^4 + 36*u^3 + 18*u^2 + 6*u + 1
trace: 6*u^2 + 1
embedding_degree: 12
u: -2^62 - 2^55 - 1
a: 0
b: 2
tower:
- i^2 = -1
- v^3 = 1 + i
- w^2 = v
twist: D
g1_cofactor: 1
g2_cofactor: '0x2523648240000001ba344d8000000008c2a2800000000016ad00000000000019'
g1:
  x: -1
  y: 1
g2:
  x: 0x61a10bb519eb62feb8d8c7e8c61edb6a4648bbb4898bf0d91ee4224c803fb2b + 0x516aaf9ba737833310aa78c5982aa5b1f4d746bae3784b70d8c34c1e7d54cf3*i
  y: 0x21897a06baf93439a90e096698c822329bd0ae6bdbe09bd19f0e07891cd2b9a + 0xebb2b0e7c8b15268f6d4456f5f38d37b09006ffd739c9578a2d1aec6b3ace9b*i
security_bits: 102
source: Aranha, Barreto, Longa and Ricardini, The Realm of the Pairings; generators as in RELIC and MIRACL Core
note: This is not Ethereum's curve of the same size, which is alt-bn128.
