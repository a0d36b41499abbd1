/* A strong hash, for names that must never collide: BLAKE2b (RFC 7693) with 256 bits of output. */
#ifndef SHOAL_STORE_HASH_H
#define SHOAL_STORE_HASH_H

#include <stddef.h>
#include <stdint.h>

enum { SHOAL_DIGEST_BYTES = 32, SHOAL_HASH_BLOCK_BYTES = 128 };

typedef struct shoal_digest {
    unsigned char bytes[SHOAL_DIGEST_BYTES];
} shoal_digest;

typedef struct shoal_hash {
    uint64_t state[8];
    uint64_t total_bytes;
    size_t block_bytes;
    unsigned char block[SHOAL_HASH_BLOCK_BYTES];
} shoal_hash;

void shoal_hash_begin(shoal_hash *hash);
void shoal_hash_bytes(shoal_hash *hash, const void *bytes, size_t size);
void shoal_hash_number(shoal_hash *hash, uint64_t number);

/* With its length, so that "ab", "c" and "a", "bc" differ. NULL differs from every text. */
void shoal_hash_text(shoal_hash *hash, const char *text);

/* The digest of what was added so far. More may be added afterwards. */
shoal_digest shoal_hash_digest(const shoal_hash *hash);

typedef struct shoal_digest_text {
    char text[2 * SHOAL_DIGEST_BYTES + 1];
} shoal_digest_text;

/* In hexadecimal, with small letters. */
shoal_digest_text shoal_spell_digest(const shoal_digest *digest);

#endif
