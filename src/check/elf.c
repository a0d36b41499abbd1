#include "check/elf.h"

#include <ctype.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"

static shoal_span part_of(shoal_span whole, size_t offset, size_t size)
{
    if (offset > whole.size || size > whole.size - offset)
        return (shoal_span){"", 0};
    return (shoal_span){whole.bytes + offset, size};
}

/* Zeros if it is outside. */
static void read_entry(shoal_span table, size_t offset, void *entry, size_t size)
{
    shoal_span part = part_of(table, offset, size);
    memset(entry, 0, size);
    memcpy(entry, part.bytes, part.size);
}

static const char *text_at(shoal_span strings, size_t offset)
{
    bool is_ended = offset < strings.size && strings.bytes[strings.size - 1] == '\0';
    return is_ended ? strings.bytes + offset : "";
}

/* Zeros if there is none. */
static Elf64_Shdr find_section(shoal_span file, const char *name)
{
    Elf64_Ehdr header;
    Elf64_Shdr section;
    read_entry(file, 0, &header, sizeof header);
    read_entry(file, header.e_shoff + header.e_shstrndx * sizeof section, &section, sizeof section);
    shoal_span names = part_of(file, section.sh_offset, section.sh_size);
    for (size_t i = 0; i < header.e_shnum; i++) {
        read_entry(file, header.e_shoff + i * sizeof section, &section, sizeof section);
        if (strcmp(text_at(names, section.sh_name), name) == 0)
            return section;
    }
    return (Elf64_Shdr){0};
}

shoal_span shoal_elf_section(shoal_span file, const char *name)
{
    const Elf64_Shdr section = find_section(file, name);
    return part_of(file, section.sh_offset, section.sh_size);
}

size_t shoal_elf_statics(shoal_span file)
{
    const size_t data = find_section(file, ".data").sh_addr;
    return data ? data : find_section(file, ".bss").sh_addr;
}

size_t shoal_elf_extent(shoal_span file)
{
    Elf64_Ehdr header;
    read_entry(file, 0, &header, sizeof header);
    size_t extent = 0;
    for (size_t i = 0; i < header.e_phnum; i++) {
        Elf64_Phdr segment;
        read_entry(file, header.e_phoff + i * sizeof segment, &segment, sizeof segment);
        if (segment.p_type == PT_LOAD)
            extent = max_size(extent, segment.p_vaddr + segment.p_memsz);
    }
    return extent;
}

bool shoal_elf_next_variable(shoal_span file, size_t *cursor, shoal_elf_variable *variable)
{
    shoal_span symbols = shoal_elf_section(file, ".symtab");
    while (*cursor < symbols.size) {
        Elf64_Sym symbol;
        read_entry(symbols, *cursor, &symbol, sizeof symbol);
        *cursor += sizeof symbol;
        if (ELF64_ST_TYPE(symbol.st_info) == STT_TLS && symbol.st_size > 0) {
            const char *name = text_at(shoal_elf_section(file, ".strtab"), symbol.st_name);
            *variable = (shoal_elf_variable){name, symbol.st_value, symbol.st_size};
            return true;
        }
    }
    return false;
}

/* The name is the last one with its length before it. After it may come the `E` of a namespace, or
 * a number for a name that the function has twice: `_0` or `__12_`. */
static shoal_span unmangle(const char *symbol)
{
    shoal_span name = {symbol, strlen(symbol)};
    for (const char *at = symbol; *at; at++) {
        if (!isdigit((unsigned char)*at) || *at == '0')
            continue;
        char *start = NULL;
        size_t length = strtoul(at, &start, 10);
        if (length > strlen(start))
            continue;
        const char *rest = start + length;
        bool is_last = strcmp(rest, "E") == 0 || !*rest ||
                       (*rest == '_' && !rest[strspn(rest, "_0123456789")]);
        if (is_last && (name.bytes == symbol || at[-1] == 'E' || at[-1] == 'L'))
            name = (shoal_span){start, length};
        if (is_last && (at[-1] == 'E' || at[-1] == 'L') && !memchr(start, 'E', length))
            break;
    }
    return name;
}

/* In C, GCC writes `name.3`, and Clang `function.name` or `function.name.3`. */
shoal_span shoal_source_name(const char *symbol)
{
    if (strncmp(symbol, "_Z", 2) == 0)
        return unmangle(symbol);
    const char *dot = strchr(symbol, '.');
    if (dot && !isdigit((unsigned char)dot[1]))
        symbol = dot + 1;
    return (shoal_span){symbol, strcspn(symbol, ".")};
}
