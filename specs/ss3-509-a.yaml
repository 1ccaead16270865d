name: ss3-509-a
source: Hankerson, Menezes and Scott, Software Implementation of Pairings
characteristic: 3
field_polynomial: x^509 - x^477 + x^445 + x^32 - 1
b: 1 # y^2 = x^3 - x + b
order: (3^509 - 3^255 + 1)/7
