name: bn254
build:
  cmake: .
