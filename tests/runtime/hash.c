/* The hash, against digests from Python's hashlib.blake2b(digest_size=32). */
#include <stdio.h>
#include <string.h>

#include "store/hash.h"
#include "support/testing.h"

static void digests_are_those_of_blake2b(void **state)
{
    (void)state;
    static const struct {
        size_t size;
        const char *digest;
    } cases[] = {
        {0, "0e5751c026e543b2e8ab2eb06099daa1d1e5df47778f7787faab45cdf12fe3a8"},
        {3, "3d8c3d594928271f44aad7a04b177154806867bcf918e1549c0bc16f9da2b09b"},
        {127, "f2fe67ff342e21b8f45e8f2e0bcd1d9243245d50ee6c78042e9c491388791c72"},
        {128, "c3582f71ebb2be66fa5dd750f80baae97554f3b015663c8be377cfcb2488c1d1"},
        {129, "f7f3c46ba2564ff4c4c162da1f5b605f9f1c4aa6a20652a9f9a337c1a2f5b9c9"},
        {256, "39a7eb9fedc19aabc83425c6755dd90e6f9d0c804964a1f4aaeea3b9fb599835"},
        {1000, "c636324d47d89f2b2434dc2c994100663fbbaea880ff020fc5de89dd0f77a1ec"},
    };
    unsigned char bytes[1000];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)i;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (size_t cut = 0; cut <= cases[i].size; cut++) {
            shoal_hash hash;
            shoal_hash_begin(&hash);
            shoal_hash_bytes(&hash, bytes, cut);
            (void)shoal_hash_digest(&hash);
            shoal_hash_bytes(&hash, bytes + cut, cases[i].size - cut);
            shoal_digest digest = shoal_hash_digest(&hash);
            char text[2 * SHOAL_DIGEST_BYTES + 1];
            for (size_t at = 0; at < SHOAL_DIGEST_BYTES; at++)
                (void)snprintf(text + 2 * at, 3, "%02x", digest.bytes[at]);
            assert_string_equal(text, cases[i].digest);
        }
    }
}

static void texts_keep_their_borders(void **state)
{
    (void)state;
    const char *pairs[][2] = {{"ab", "c"}, {"a", "bc"}, {"abc", ""}, {"abc", NULL}};
    shoal_digest digests[COUNT_OF(pairs)];
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        shoal_hash hash;
        shoal_hash_begin(&hash);
        shoal_hash_text(&hash, pairs[i][0]);
        shoal_hash_text(&hash, pairs[i][1]);
        digests[i] = shoal_hash_digest(&hash);
        for (size_t earlier = 0; earlier < i; earlier++)
            assert_memory_not_equal(&digests[i], &digests[earlier], sizeof *digests);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(digests_are_those_of_blake2b),
        cmocka_unit_test(texts_keep_their_borders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
