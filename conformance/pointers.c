#include "topics.h"

static void locals(trial *t)
{
    const int32_t *in = new_counting_array(t, THREADS);
    int32_t *out = new_array(t, THREADS, sizeof *out);
    launch(t, "pointer_locals", BLOCKS(1), SHOAL_ARGUMENTS(at(t, out), at(t, in)));
    for (size_t i = 0; i < THREADS; i++)
        REQUIRE_ELEMENT(t, out, i, 1000 * (i + 1) + i * (i + 1) / 2);
}

static void parameters(trial *t)
{
    const int32_t *in = new_counting_array(t, THREADS);
    int32_t *out = new_array(t, THREADS, sizeof *out);
    launch(t, "pointer_parameters", BLOCKS(1), SHOAL_ARGUMENTS(at(t, out), at(t, in)));
    for (size_t i = 0; i < THREADS; i++)
        REQUIRE_ELEMENT(t, out, i, (11 + i) + i + 1000 * (1 + (30 + i) + (13 + i)));
}

static void qualifiers(trial *t)
{
    int32_t *out = new_array(t, 2 * THREADS, sizeof *out);
    launch(t, "pointer_qualifiers", BLOCKS(1), SHOAL_ARGUMENTS(at(t, out)));
    for (size_t i = 0; i < 2 * THREADS; i++)
        REQUIRE_ELEMENT(t, out, i, i % 2 * 5 * (i / 2));
}

/* Odd offsets, two of them into one buffer, and no buffer at all. */
static void buffer_offsets(trial *t)
{
    enum { LENGTH = 200, BYTES_AT = 3, FROM = 1, TO = 101 };
    uint8_t *bytes = new_array(t, LENGTH, 1);
    int32_t *words = new_counting_array(t, LENGTH);
    launch(t, "offset_buffers", BLOCKS(1),
           SHOAL_ARGUMENTS(at(t, bytes + BYTES_AT), at(t, words + FROM), at(t, words + TO),
                           shoal_buffer_argument(NULL)));
    for (size_t i = 0; i < LENGTH; i++) {
        REQUIRE_ELEMENT(t, bytes, i, i - BYTES_AT < THREADS);
        REQUIRE_ELEMENT(t, words, i, i - TO < THREADS ? i - TO + FROM : i);
    }
}

const trial_case pointers_cases[] = {
    {"locals", locals},
    {"function-parameters", parameters},
    {"qualifiers", qualifiers},
    {"buffer-offsets", buffer_offsets},
    {NULL, NULL},
};
