name: tpm-bn-p256
source: TPM 2.0 BN_P256, with the tower and generators of MIRACL Core FP256BN
# Estimate: inferred from a BN curve of the same size in Guillevic and Singh's TNFS simulation (a third-party copy of its table).
security_bits: 103
family: bn
u: -0x6882f5c030b0a801
b: 3
tower:
  - i^2 = -1
  - v^3 = 1 + i
  - w^2 = v
twist: M
g1:
  x: 1
  y: 2
g2:
  x: 0xfe0c3350b4c96c2028560f577c28913ace1c539a12bf843cd22616b689c09efb
    + 0x4ea66057738ac054db5ae1c637d813b924dd78e287d03589d269ed34a37e6a2b*i
  y: 0x702046e7c542a3b376770d75124e3e51efcb24758d615848e909b481bedc27ff
    + 0x554e3bcd388c29042eea649297eb29f8b4cbe80821a98b3e01281114aad049b*i
