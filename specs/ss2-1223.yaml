name: ss2-1223
source: Hankerson, Menezes and Scott, Software Implementation of Pairings
characteristic: 2
field_polynomial: x^1223 + x^255 + 1
b: 0 # y^2 + y = x^3 + x + b
order: (2^1223 + 2^612 + 1)/5
security_bits: 59 # Granger, Kleinjung and Zumbragel, Breaking '128-bit Secure' Supersingular Binary Curves
