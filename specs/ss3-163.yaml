name: ss3-163
source: The characteristic-3 curve of the paper on squared pairings, with its true order
characteristic: 3
field_polynomial: x^163 + x^80 - 1
b: 1 # y^2 = x^3 - x + b
order: (3^163 - 3^82 + 1)/7
