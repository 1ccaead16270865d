module peers

go 1.23

require github.com/consensys/gnark-crypto v0.22.0
