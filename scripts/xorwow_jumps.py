"""Prints src/lang/preludes/curand/jumps.h, which lets the xorwow generator skip ahead.

A step is linear over GF(2), so n steps are x^n modulo its characteristic polynomial. Here a
polynomial is an integer whose bit i is the coefficient of x^i.
"""

DEGREE = 160
SUBSEQUENCE_STEPS = 2**67
PLACES = 6
WORD = 2**32 - 1

HEADER = """\
/* Written by scripts/xorwow_jumps.py. Polynomials over GF(2), lowest coefficient first. */
struct shoal_polynomial {{
    unsigned long long low_, middle_, high_;
}};

/* The characteristic polynomial of xorwow's step. */
static __device__ const shoal_polynomial shoal_xorwow_modulus[] = {{
{modulus}
}};

/* Entry 15 * place + digit - 1 skips digit * 16^place subsequences. The last skips 16^{places}. */
enum {{ SHOAL_XORWOW_PLACES = {places} }};
static __device__ const shoal_polynomial shoal_xorwow_jumps[] = {{
{jumps}
}};"""


def characteristic_polynomial() -> int:
    """The first linear dependence among successive states, found by elimination."""
    words = [1, 0, 0, 0, 0]
    basis: dict[int, tuple[int, int]] = {}
    while True:
        state = sum(word << 32 * i for i, word in enumerate(words))
        polynomial = 1 << len(basis)
        while state.bit_length() in basis:
            other_state, other_polynomial = basis[state.bit_length()]
            state, polynomial = state ^ other_state, polynomial ^ other_polynomial
        if not state:
            return polynomial
        basis[state.bit_length()] = state, polynomial
        mixed = words[0] ^ words[0] >> 2
        words = [*words[1:], (words[4] ^ words[4] << 4 ^ mixed ^ mixed << 1) & WORD]


def multiply(a: int, b: int, modulus: int) -> int:
    product = 0
    for bit in f"{b:b}":
        product <<= 1
        product ^= (modulus if product >> DEGREE else 0) ^ (a if bit == "1" else 0)
    return product


def power_of_x(exponent: int, modulus: int) -> int:
    power = 1
    for bit in f"{exponent:b}":
        power = multiply(multiply(power, power, modulus), 1 << int(bit), modulus)
    return power


def row(polynomial: int) -> str:
    low, middle, high = (polynomial >> shift & 2**64 - 1 for shift in (0, 64, 128))
    return f"    {{0x{low:016X}, 0x{middle:016X}, 0x{high:09X}}},"


def main() -> None:
    modulus = characteristic_polynomial()
    counts = [digit * 16**place for place in range(PLACES) for digit in range(1, 16)]
    rows = [row(power_of_x(n * SUBSEQUENCE_STEPS, modulus)) for n in [*counts, 16**PLACES]]
    print(HEADER.format(modulus=row(modulus), places=PLACES, jumps="\n".join(rows)))


if __name__ == "__main__":
    main()
