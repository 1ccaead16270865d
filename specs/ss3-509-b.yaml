name: ss3-509-b
source: Hankerson, Menezes and Scott, Software Implementation of Pairings
characteristic: 3
field_polynomial: x^509 - x^318 - x^191 + x^127 + 1
b: 1 # y^2 = x^3 - x + b
order: (3^509 - 3^255 + 1)/7
