/* Which line called each piece of inlined code, by the first unit of .debug_info. */
#include "check/dwarf.h"
#include "check/lines.h"

enum { TAG_COMPILE_UNIT = 0x11, TAG_INLINED_SUBROUTINE = 0x1D };
enum { AT_LOW_PC = 0x11, AT_HIGH_PC, AT_RANGES = 0x55, AT_CALL_FILE = 0x58, AT_CALL_LINE };

/* clang-format off */
enum {
    FORM_ADDR = 0x01, FORM_BLOCK2 = 0x03, FORM_BLOCK4, FORM_DATA2, FORM_DATA4, FORM_DATA8,
    FORM_STRING, FORM_BLOCK, FORM_BLOCK1, FORM_DATA1, FORM_FLAG, FORM_SDATA, FORM_STRP, FORM_UDATA,
    FORM_REF_ADDR, FORM_REF1, FORM_REF2, FORM_REF4, FORM_REF8, FORM_REF_UDATA, FORM_INDIRECT,
    FORM_SEC_OFFSET, FORM_EXPRLOC, FORM_FLAG_PRESENT, FORM_REF_SIG8 = 0x20
};

static const uint8_t form_bytes[FORM_REF_SIG8 + 1] = {
    [FORM_ADDR] = 8, [FORM_BLOCK2] = 2, [FORM_BLOCK4] = 4, [FORM_DATA2] = 2, [FORM_DATA4] = 4,
    [FORM_DATA8] = 8, [FORM_BLOCK1] = 1, [FORM_DATA1] = 1, [FORM_FLAG] = 1, [FORM_STRP] = 4,
    [FORM_REF_ADDR] = 4, [FORM_REF1] = 1, [FORM_REF2] = 2, [FORM_REF4] = 4, [FORM_REF8] = 8,
    [FORM_SEC_OFFSET] = 4, [FORM_REF_SIG8] = 8,
};
/* clang-format on */

static uint64_t take_value(shoal_span *rest, uint64_t form)
{
    if (form == FORM_STRING)
        return take_text(rest).size;
    if (form == FORM_FLAG_PRESENT)
        return 1;
    const size_t bytes = form < sizeof form_bytes ? form_bytes[form] : 0;
    const uint64_t value = bytes ? take_number(rest, bytes) : take_leb128(rest, false);
    if (form == FORM_BLOCK || form == FORM_BLOCK1 || form == FORM_BLOCK2 || form == FORM_BLOCK4 ||
        form == FORM_EXPRLOC)
        (void)take(rest, value);
    return value;
}

/* The tag and the attributes' forms, of the entries that have this code. */
static shoal_span find_layout(shoal_span layouts, uint64_t code)
{
    while (layouts.size > 0 && take_leb128(&layouts, false) != code) {
        (void)take_leb128(&layouts, false);
        (void)take(&layouts, 1);
        while (take_leb128(&layouts, false) != 0)
            (void)take_leb128(&layouts, false);
        (void)take(&layouts, 1);
    }
    return layouts;
}

typedef struct entry {
    uint64_t tag, start, end, ranges, file, line;
    bool has_ranges;
} entry;

static entry take_entry(shoal_span *unit, shoal_span layout)
{
    entry read = {.tag = take_leb128(&layout, false)};
    (void)take(&layout, 1); /* whether it has children, which simply follow */
    for (uint64_t name; (name = take_leb128(&layout, false)) != 0;) {
        const uint64_t form = take_leb128(&layout, false);
        const uint64_t value = take_value(unit, form);
        switch (name) {
        case AT_LOW_PC: read.start = value; break;
        case AT_HIGH_PC: read.end = form == FORM_ADDR ? value : read.start + value; break;
        case AT_RANGES: read.ranges = value; break;
        case AT_CALL_FILE: read.file = value; break;
        case AT_CALL_LINE: read.line = value; break;
        default: break;
        }
        read.has_ranges |= name == AT_RANGES;
    }
    return read;
}

static bool add_call(shoal_lines *lines, const entry *call, uint64_t start, uint64_t end)
{
    if (start >= end || call->file - 1 >= lines->file_count)
        return true;
    if (!make_room(&lines->calls, lines->call_count, sizeof *lines->calls))
        return false;
    lines->calls[lines->call_count++] = (shoal_line){
        (uint32_t)start, (uint32_t)end, (uint32_t)call->file - 1, (uint32_t)call->line};
    return true;
}

static bool add_ranges(shoal_lines *lines, const entry *call, shoal_span ranges, uint64_t base)
{
    (void)take(&ranges, call->ranges);
    for (;;) {
        const uint64_t start = take_number(&ranges, sizeof start);
        const uint64_t end = take_number(&ranges, sizeof end);
        if (start == 0 && end == 0)
            return true;
        if (start == UINT64_MAX)
            base = end;
        else if (!add_call(lines, call, base + start, base + end))
            return false;
    }
}

bool shoal_read_inlined_calls(shoal_span file, shoal_lines *lines)
{
    shoal_span section = shoal_elf_section(file, ".debug_info");
    shoal_span layouts = shoal_elf_section(file, ".debug_abbrev");
    const shoal_span ranges = shoal_elf_section(file, ".debug_ranges");
    shoal_span unit = take(&section, take_number(&section, 4));
    if (take_number(&unit, 2) != LAST_VERSION)
        return true;
    (void)take(&layouts, take_number(&unit, 4));
    (void)take(&unit, 1); /* the size of an address */
    for (uint64_t base = 0; unit.size > 0;) {
        const uint64_t code = take_leb128(&unit, false);
        const entry read = code ? take_entry(&unit, find_layout(layouts, code)) : (entry){0};
        if (read.tag == TAG_COMPILE_UNIT)
            base = read.start;
        if (read.tag == TAG_INLINED_SUBROUTINE &&
            !(read.has_ranges ? add_ranges(lines, &read, ranges, base)
                              : add_call(lines, &read, read.start, read.end)))
            return false;
    }
    return true;
}
