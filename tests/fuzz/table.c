/* A table gives the same output or message whether it is parsed whole or in tiny parts, and the
 * same output or some message if it passes through temporary files. Comparing neighbours confirms
 * the order that sorting found. The first byte chooses the options. */
#include "io/table.h"
#include "io/large_table.h"
#include "memory_file.h"

enum { BATCHED_ONE_IN = 8, BATCH_BUDGET = 256 };

static io_table_options options_from(uint8_t choice)
{
    static const char *const names[][2] = {{NULL, NULL}, {"1", NULL}, {"2", "1"}, {"b", NULL}};
    io_table_options options = {.is_ragged = (choice & 4) != 0,
                                .has_footer_lines = (choice & 0xC0) == 0xC0,
                                .footer_lines = 1,
                                .sort = SHOAL_OPTIONS_INIT};
    options.sort.threads = 1;
    for (size_t i = 0; i < 2 && names[choice % 4][i] != NULL; i++)
        options.keys[options.key_count++] =
            (io_key){io_span_of(names[choice % 4][i]), .is_descending = (choice & 8) != 0,
                     .kind = (io_kind)(choice >> 4 & 3)};
    return options;
}

static bool sort_whole(io_input *input, const io_table_options *options, io_output *output,
                       io_error *error)
{
    static io_table table;
    const bool is_sorted =
        io_table_read(input, options, &table, error) && io_table_sort(&table, SIZE_MAX, error);
    if (is_sorted)
        REQUIRE(io_table_write(&table, output, error) && !io_table_describe_descent(&table, error));
    io_table_free(&table);
    return is_sorted;
}

static bool sort_in_batches(io_input *input, const io_table_options *options, io_output *output,
                            io_error *error)
{
    io_large_table *large = io_large_table_open(input, options, error);
    REQUIRE(large != NULL);
    const bool is_sorted = io_large_table_sort(large, SIZE_MAX, false, error);
    if (is_sorted)
        REQUIRE(io_large_table_write(large, output, error));
    io_large_table_close(large);
    return is_sorted;
}

/* Returns the output, or else NULL and a message. */
static io_bytes sort_text(const uint8_t *data, size_t size, const io_table_options *options,
                          io_error *error)
{
    static io_output output;
    memory_file file;
    io_input input;
    io_bytes result = {NULL, 0};
    create_file(&file, data, size);
    read_file(&file, &input);
    input.name = "input";
    create_output(&file, &output);
    const bool is_sorted =
        (options->budget != NULL ? sort_in_batches : sort_whole)(&input, options, &output, error);
    io_input_close(&input);
    REQUIRE(io_output_commit(&output, error));
    read_file(&file, &input);
    if (is_sorted)
        REQUIRE(io_input_take(&input, SIZE_MAX, &result, error));
    io_input_close(&input);
    return result;
}

static bool are_same(io_bytes left, io_bytes right)
{
    if (left.data == NULL || right.data == NULL)
        return left.data == right.data;
    return left.size == right.size && memcmp(left.data, right.data, left.size) == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    io_table_options options = options_from(data[0]);
    static io_error errors[2];
    const io_bytes whole = sort_text(data + 1, size - 1, &options, &errors[0]);
    options.least_part_bytes = 3;
    const io_bytes parted = sort_text(data + 1, size - 1, &options, &errors[1]);
    REQUIRE(are_same(whole, parted));
    REQUIRE(whole.data != NULL || strcmp(errors[0].message, errors[1].message) == 0);
    free(parted.data);

    /* Batches are slow under the sanitizers, so only some inputs go that way. */
    if (size % BATCHED_ONE_IN == 0) {
        options.budget = &(io_budget){.bytes = BATCH_BUDGET + 4 * size, .folder = "."};
        const io_bytes batched = sort_text(data + 1, size - 1, &options, &errors[1]);
        REQUIRE(are_same(whole, batched));
        free(batched.data);
    }
    free(whole.data);
    return 0;
}
