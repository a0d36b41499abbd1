#include "store/hash.h"

#include <stdbool.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/compiler.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are read in the host's order");

enum { ROUNDS = 12, ORDERS = 10, SEQUENTIAL_MODE = 0x01010000 };

/* The fractions of the square roots of the first eight primes. */
static const uint64_t first_state[8] = {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b,
                                        0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                        0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};

/* The order in which a round takes the block's words, a hexadecimal digit each from the left. */
static const uint64_t word_orders[ORDERS] = {
    0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8,
    0x905724afe1bc683d, 0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a,
    0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};

ALWAYS_INLINE uint64_t rotate_right(uint64_t word, unsigned bits)
{
    return word >> bits | word << (64 - bits);
}

/* Half of a step on a column of the 4 by 4 matrix, or with a `slant` of 1 on a diagonal. */
ALWAYS_INLINE void mix(uint64_t matrix[4][4], unsigned column, unsigned slant, uint64_t word,
                       unsigned first_turn, unsigned second_turn)
{
    uint64_t *a = &matrix[0][column];
    uint64_t *b = &matrix[1][(column + slant) % 4];
    uint64_t *c = &matrix[2][(column + 2 * slant) % 4];
    uint64_t *d = &matrix[3][(column + 3 * slant) % 4];
    *a += *b + word;
    *d = rotate_right(*d ^ *a, first_turn);
    *c += *d;
    *b = rotate_right(*b ^ *c, second_turn);
}

static void compress(shoal_hash *hash, bool is_last)
{
    uint64_t words[16];
    uint64_t matrix[4][4];
    memcpy(words, hash->block, sizeof words);
    for (unsigned i = 0; i < 8; i++) {
        matrix[i / 4][i % 4] = hash->state[i];
        matrix[2 + i / 4][i % 4] = first_state[i];
    }
    matrix[3][0] ^= hash->total_bytes;
    matrix[3][2] ^= is_last ? UINT64_MAX : 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        uint64_t order = word_orders[round % ORDERS];
        UNROLLED
        for (unsigned step = 0; step < 8; step++) {
            mix(matrix, step % 4, step / 4, words[order >> (60 - 8 * step) & 15], 32, 24);
            mix(matrix, step % 4, step / 4, words[order >> (56 - 8 * step) & 15], 16, 63);
        }
    }
    for (unsigned i = 0; i < 8; i++)
        hash->state[i] ^= matrix[i / 4][i % 4] ^ matrix[2 + i / 4][i % 4];
    hash->block_bytes = 0;
}

void shoal_hash_begin(shoal_hash *hash)
{
    *hash = (shoal_hash){0};
    memcpy(hash->state, first_state, sizeof first_state);
    hash->state[0] ^= SEQUENTIAL_MODE | SHOAL_DIGEST_BYTES;
}

/* A full block waits for more input, because the last one is compressed differently. */
void shoal_hash_bytes(shoal_hash *hash, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        if (hash->block_bytes == SHOAL_HASH_BLOCK_BYTES)
            compress(hash, false);
        size_t part = min_size(size - done, SHOAL_HASH_BLOCK_BYTES - hash->block_bytes);
        memcpy(hash->block + hash->block_bytes, (const char *)bytes + done, part);
        hash->block_bytes += part;
        hash->total_bytes += part;
        done += part;
    }
}

void shoal_hash_number(shoal_hash *hash, uint64_t number)
{
    shoal_hash_bytes(hash, &number, sizeof number);
}

void shoal_hash_text(shoal_hash *hash, const char *text)
{
    size_t length = text ? strlen(text) : 0;
    shoal_hash_number(hash, text ? length : UINT64_MAX);
    shoal_hash_bytes(hash, text, length);
}

shoal_digest shoal_hash_digest(const shoal_hash *hash)
{
    shoal_hash last = *hash;
    memset(last.block + last.block_bytes, 0, SHOAL_HASH_BLOCK_BYTES - last.block_bytes);
    compress(&last, true);
    shoal_digest digest;
    memcpy(digest.bytes, last.state, sizeof digest.bytes);
    return digest;
}

shoal_digest_text shoal_spell_digest(const shoal_digest *digest)
{
    static const char digits[] = "0123456789abcdef";
    shoal_digest_text spelled = {""};
    for (size_t i = 0; i < SHOAL_DIGEST_BYTES; i++) {
        spelled.text[2 * i] = digits[digest->bytes[i] / 16];
        spelled.text[2 * i + 1] = digits[digest->bytes[i] % 16];
    }
    return spelled;
}
