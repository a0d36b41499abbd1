/* A table gives the same output or message whether it is parsed whole or in tiny parts, and
 * comparing neighbours confirms the order that sorting found. The first byte chooses the options.
 */
#include "io/table.h"
#include "memory_file.h"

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

/* Returns the output, or else NULL and a message. */
static io_bytes sort_text(const uint8_t *data, size_t size, const io_table_options *options,
                          io_error *error)
{
    static io_table table;
    static io_output output;
    memory_file file;
    io_input input;
    io_bytes result = {NULL, 0};
    create_file(&file, data, size);
    read_file(&file, &input);
    input.name = "input";
    if (io_table_read(&input, options, &table, error) && io_table_sort(&table, SIZE_MAX, error)) {
        create_output(&file, &output);
        REQUIRE(io_table_write(&table, &output, error) && io_output_commit(&output, error));
        io_input written;
        read_file(&file, &written);
        REQUIRE(io_input_take(&written, SIZE_MAX, &result, error));
        io_input_close(&written);

        const char *pair[2];
        io_table_find_descent(&table, pair);
        REQUIRE(pair[0] == NULL);
    }
    io_table_free(&table);
    io_input_close(&input);
    return result;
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
    if (whole.data != NULL && parted.data != NULL)
        REQUIRE(whole.size == parted.size && memcmp(whole.data, parted.data, whole.size) == 0);
    else
        REQUIRE(whole.data == parted.data && strcmp(errors[0].message, errors[1].message) == 0);
    free(whole.data);
    free(parted.data);
    return 0;
}
