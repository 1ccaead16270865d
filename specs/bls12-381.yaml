name: bls12-381
source: IRTF CFRG draft Pairing-Friendly Curves
# Estimate: the same draft.
security_bits: 126
family: bls12
u: -2^64 + 2^62 - 2^60 - 2^57 - 2^48 - 2^16
b: 4
tower:
  - i^2 = -1
  - v^3 = 1 + i
  - w^2 = v
twist: M
encodings: [zcash, eip-2537]
g1:
  x: 0x17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb
  y: 0x8b3f481e3aaa0f1a09e30ed741d8ae4fcf5e095d5d00af600db18cb2c04b3edd03cc744a2888ae40caa232946c5e7e1
g2:
  x: 0x24aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8
    + 0x13e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e*i
  y: 0xce5d527727d6e118cc9cdc6da2e351aadfd9baa8cbdd3a76d429a695160d12c923ac9cc3baca289e193548608b82801
    + 0x606c4a02ea734cc32acd2b02bc28b99cb3e287e85a763af267492ab572e99ab3f370d275cec1da1aaa9075ff05f79be*i
# RFC 9380, section 8.8.
g1_sswu:
  a: 0x144698a3b8e9433d693a02c96d4982b0ea985383ee66a8d8e8981aefd881ac98936f8da0e0f97f5cf428082d584c1d
  b: 0x12e2908d11688030018b12e8753eee3b2016c1f0f24f4070a0b9c14fcef35ef55a23215a316ceaa5d1cc48e98e172be0
  z: 11
  scale: 1/11
g2_sswu: {a: 240*i, b: 1012 + 1012*i, z: -2 - i, scale: -1/3}
