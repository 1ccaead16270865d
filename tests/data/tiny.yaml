# A 94-bit curve with no security, for tests that need a whole library but not a large one.
family: bn
u: 2^22 + 2^9 + 5
