#include "check/lines.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check/dwarf.h"

enum { LAST_OPCODE = 255 };
enum { EXTENDED, COPY, ADVANCE_PC, ADVANCE_LINE, SET_FILE, CONST_ADD_PC = 8, FIXED_ADVANCE_PC };
enum { END_SEQUENCE = 1, SET_ADDRESS };

/* Folder 0 is the compiler's working folder, which the source's own name for the file left out. */
static bool add_file(shoal_lines *lines, shoal_span folders, uint64_t index, shoal_span name)
{
    shoal_span folder = {"", 0};
    for (; index > 0 && folders.size > 0 && *name.bytes != '/'; index--)
        folder = take_text(&folders);
    bool needs_slash = folder.size > 0 && folder.bytes[folder.size - 1] != '/';
    if (!make_room(&lines->files, lines->file_count, sizeof *lines->files) ||
        asprintf(&lines->files[lines->file_count], "%.*s%s%.*s", (int)folder.size, folder.bytes,
                 needs_slash ? "/" : "", (int)name.size, name.bytes) < 0)
        return false;
    lines->file_count++;
    return true;
}

static bool read_files(shoal_span header, shoal_lines *lines)
{
    shoal_span folders = header;
    while (take_text(&header).size > 0)
        continue;
    for (shoal_span name; (name = take_text(&header)).size > 0;) {
        if (!add_file(lines, folders, take_leb128(&header, false), name))
            return false;
        (void)take_leb128(&header, false); /* its time */
        (void)take_leb128(&header, false); /* its size */
    }
    return true;
}

typedef struct machine {
    uint64_t instruction_bytes, line_range, opcode_base;
    int8_t line_base;
    shoal_span operand_counts;
    size_t first_file;
    uint64_t address, file, line;
    bool is_ending;
    shoal_line open; /* the last row, whose end the next one gives; its start is 0 if none */
} machine;

static bool add_row(machine *state, shoal_lines *lines)
{
    shoal_line *open = &state->open;
    open->end = (uint32_t)state->address;
    if (open->start != 0 && open->end > open->start && open->file < lines->file_count) {
        if (!make_room(&lines->lines, lines->count, sizeof *open))
            return false;
        lines->lines[lines->count++] = *open;
    }
    /* Clang gives line 0 to code that it can't place, which counts with what came before. */
    if (state->line != 0)
        *open = (shoal_line){.file = (uint32_t)(state->first_file + state->file - 1),
                             .number = (uint32_t)state->line};
    open->start = state->is_ending ? 0 : (uint32_t)state->address;
    if (state->is_ending)
        state->file = state->line = 1;
    state->is_ending = false;
    return true;
}

static bool step_extended(machine *state, shoal_span *program)
{
    shoal_span operands = take(program, take_leb128(program, false));
    uint64_t opcode = take_number(&operands, 1);
    if (opcode == SET_ADDRESS)
        state->address = take_number(&operands, operands.size);
    state->is_ending = opcode == END_SEQUENCE;
    return state->is_ending;
}

/* True if the instruction makes a row. */
static bool step(machine *state, shoal_span *program)
{
    uint64_t opcode = take_number(program, 1);
    if (opcode >= state->opcode_base) {
        uint64_t special = opcode - state->opcode_base;
        state->address += special / state->line_range * state->instruction_bytes;
        state->line += (uint64_t)state->line_base + special % state->line_range;
        return true;
    }
    switch (opcode) {
    case EXTENDED: return step_extended(state, program);
    case COPY: return true;
    case ADVANCE_PC:
        state->address += take_leb128(program, false) * state->instruction_bytes;
        break;
    case ADVANCE_LINE: state->line += take_leb128(program, true); break;
    case SET_FILE: state->file = take_leb128(program, false); break;
    case FIXED_ADVANCE_PC: state->address += take_number(program, 2); break;
    case CONST_ADD_PC:
        state->address +=
            (LAST_OPCODE - state->opcode_base) / state->line_range * state->instruction_bytes;
        break;
    default:
        for (char left = state->operand_counts.bytes[opcode - 1]; left > 0; left--)
            (void)take_leb128(program, false);
    }
    return false;
}

static bool read_unit(shoal_span unit, shoal_lines *lines)
{
    uint64_t version = take_number(&unit, 2);
    if (version < FIRST_VERSION || version > LAST_VERSION)
        return true;
    shoal_span header = take(&unit, take_number(&unit, 4));
    machine state = {.first_file = lines->file_count, .file = 1, .line = 1};
    state.instruction_bytes = take_number(&header, 1);
    (void)take(&header, version == LAST_VERSION ? 2 : 1); /* for VLIW, and for breakpoints */
    state.line_base = (int8_t)take_number(&header, 1);
    state.line_range = take_number(&header, 1);
    state.opcode_base = take_number(&header, 1);
    state.operand_counts = take(&header, state.opcode_base - 1);
    if (state.line_range == 0 || state.operand_counts.size != state.opcode_base - 1)
        return true;
    if (!read_files(header, lines))
        return false;
    while (unit.size > 0)
        if (step(&state, &unit) && !add_row(&state, lines))
            return false;
    return true;
}

static int compare_starts(const void *left, const void *right)
{
    uint32_t a = ((const shoal_line *)left)->start;
    uint32_t b = ((const shoal_line *)right)->start;
    return (a > b) - (a < b);
}

bool shoal_read_lines(shoal_span file, shoal_lines *lines)
{
    shoal_span section = shoal_elf_section(file, ".debug_line");
    while (section.size > 0)
        if (!read_unit(take(&section, take_number(&section, 4)), lines))
            return false;
    if (lines->count > 0)
        qsort(lines->lines, lines->count, sizeof *lines->lines, compare_starts);
    return true;
}

void shoal_free_lines(shoal_lines *lines)
{
    for (size_t i = 0; i < lines->file_count; i++)
        free(lines->files[i]);
    free(lines->files);
    free(lines->lines);
    free(lines->calls);
}

const shoal_line *shoal_find_line(const shoal_lines *lines, size_t address)
{
    size_t low = 0;
    for (size_t high = lines->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (lines->lines[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && address < lines->lines[low - 1].end ? &lines->lines[low - 1] : NULL;
}
