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

static void structs(trial *t)
{
    const int32_t limits[] = {0, 10};
    int32_t *out = new_array(t, 2 * THREADS, sizeof *out);
    launch(t, "pointer_members", BLOCKS(1),
           SHOAL_ARGUMENTS(shoal_members_argument(SHOAL_ARGUMENTS(
                               2, shoal_bytes_argument(limits, sizeof limits), at(t, out))),
                           shoal_members_argument(SHOAL_ARGUMENTS(0, -3))));
    for (int i = 0; i < 2 * THREADS; i++)
        REQUIRE_ELEMENT(t, out, (size_t)i, i % 2 ? 0 : (i / 2 < 10 ? i / 2 : 10) - 3);
}

static void copy_variable(trial *t, const char *name, size_t index, int32_t *value, bool is_read)
{
    shoal_buffer *variable = NULL;
    require_ok(t, shoal_program_variable(t->program, name, &variable));
    const size_t offset = index * sizeof *value;
    const shoal_status queued =
        is_read ? shoal_buffer_read(t->queue, variable, offset, value, sizeof *value)
                : shoal_buffer_write(t->queue, variable, offset, value, sizeof *value);
    shoal_buffer_release(variable);
    require_ok(t, queued);
    require_ok(t, shoal_queue_wait(t->queue));
}

static void variables(trial *t)
{
    int32_t *out = new_array(t, THREADS, sizeof *out);
    int32_t total[] = {1000};
    copy_variable(t, "running_total", 0, total, false);
    copy_variable(t, "factors", 1, &(int32_t){7}, false);
    launch(t, "pointers_to_variables", BLOCKS(1), SHOAL_ARGUMENTS(at(t, out)));
    copy_variable(t, "running_total", 0, total, true);
    REQUIRE_ELEMENT(t, out, THREADS - 1, 2);
    REQUIRE_ELEMENT(t, total, 0, 1000 + THREADS / 2 * (2 + 7));
}

const trial_case pointers_cases[] = {
    {"locals", locals},
    {"function-parameters", parameters},
    {"qualifiers", qualifiers},
    {"buffer-offsets", buffer_offsets},
    {"structs-by-value", structs},
    {"variables", variables},
    {NULL, NULL},
};
