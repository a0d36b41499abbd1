#include "ship/assembly.h"

#include <elf.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "device/cpu/module.h"

/* A line of assembly, as a C string. */
#define LINE(text) "\"" text "\\n\"\n"
#define SECTION_LABEL "%s.%zu.%zu"
#define FUNCTION_LABEL "%s.%zu.%s"
#define STORAGE_LABEL "%s.storage.%zu"

enum {
    WORDS_A_LINE = 8,
    MOST_STORAGE = SHOAL_CPU_BLOCK_MEMORY + SHOAL_PRELUDE_STORAGE_BYTES,
};

typedef struct assembly {
    shoal_stream *out;
    const char *name;
    const shoal_machine *machine;
    bool *is_labelled; /* for each offset in the storage */
    size_t storage_bytes, storage_alignment;
} assembly;

typedef struct object_file {
    size_t number;
    const char *bytes;
    const Elf64_Shdr *sections;
    size_t section_count;
    const char *section_names;
    const Elf64_Sym *symbols;
    size_t symbol_count;
    const char *symbol_names;
} object_file;

static shoal_status refuse(const char *what, const char *name)
{
    return shoal_fail(SHOAL_ERROR_UNSUPPORTED,
                      "the compiler's output can't go into an image, since it has %s%s; use GCC or "
                      "Clang, with no flags that change how code is linked",
                      what, name);
}

shoal_status shoal_machine_of(shoal_object object, const shoal_machine **machine)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)object.bytes;
    bool is_elf = object.size >= sizeof *header && memcmp(header, ELFMAG, SELFMAG) == 0 &&
                  header->e_ident[EI_CLASS] == ELFCLASS64;
    *machine = is_elf ? shoal_find_machine(header->e_machine) : NULL;
    return *machine ? SHOAL_OK : refuse("no code for Linux on x86-64 or AArch64", "");
}

static bool lies_within(shoal_object object, size_t offset, size_t bytes)
{
    return offset <= object.size && bytes <= object.size - offset;
}

static shoal_status open_object(shoal_object object, object_file *file)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)object.bytes;
    if (!lies_within(object, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr)) ||
        header->e_shstrndx >= header->e_shnum)
        return refuse("no table of sections", "");
    file->bytes = object.bytes;
    file->sections = (const Elf64_Shdr *)(object.bytes + header->e_shoff);
    file->section_count = header->e_shnum;
    file->section_names = object.bytes + file->sections[header->e_shstrndx].sh_offset;
    for (size_t i = 0; i < file->section_count; i++) {
        const Elf64_Shdr *section = &file->sections[i];
        if (section->sh_type != SHT_NOBITS &&
            !lies_within(object, section->sh_offset, section->sh_size))
            return refuse("a section that is cut short", "");
        if (section->sh_type == SHT_INIT_ARRAY)
            return shoal_fail(SHOAL_ERROR_UNSUPPORTED,
                              "a variable outside functions has a constructor or a first value "
                              "that isn't constant, which an image can't hold");
        if (section->sh_type == SHT_SYMTAB && section->sh_link < file->section_count) {
            file->symbols = (const Elf64_Sym *)(object.bytes + section->sh_offset);
            file->symbol_count = section->sh_size / sizeof(Elf64_Sym);
            file->symbol_names = object.bytes + file->sections[section->sh_link].sh_offset;
        }
    }
    return file->symbols ? SHOAL_OK : refuse("no symbols", "");
}

static const char *name_of_section(const object_file *file, size_t index)
{
    return file->section_names + file->sections[index].sh_name;
}

static bool is_storage(const object_file *file, size_t index)
{
    return index < file->section_count && (file->sections[index].sh_flags & SHF_TLS);
}

static bool is_debugging(const object_file *file, size_t index)
{
    return strncmp(name_of_section(file, index), ".debug_", strlen(".debug_")) == 0;
}

/* Whether its bytes go into the image. */
static bool is_copied(const object_file *file, size_t index)
{
    if (index >= file->section_count || is_storage(file, index))
        return false;
    const Elf64_Shdr *section = &file->sections[index];
    return (section->sh_type == SHT_PROGBITS || section->sh_type == SHT_NOBITS) &&
           strcmp(name_of_section(file, index), ".eh_frame") != 0 &&
           ((section->sh_flags & SHF_ALLOC) || is_debugging(file, index));
}

/* Where a thread-local section starts in the storage, or with section_count where the last ends. */
static size_t storage_offset(const object_file *file, size_t index)
{
    size_t offset = 0;
    for (size_t i = 0; i <= index; i++) {
        if (!is_storage(file, i))
            continue;
        offset = round_up(offset, max_size(file->sections[i].sh_addralign, 1));
        offset += i < index ? file->sections[i].sh_size : 0;
    }
    return offset;
}

static size_t place_in_storage(const object_file *file, const Elf64_Sym *symbol)
{
    return storage_offset(file, symbol->st_shndx) + symbol->st_value;
}

static void put_data(shoal_stream *out, const char *bytes, size_t size)
{
    size_t words = size / sizeof(uint64_t);
    for (size_t i = 0; i < words; i++) {
        uint64_t word;
        memcpy(&word, bytes + i * sizeof word, sizeof word);
        bool ends_line = (i + 1) % WORDS_A_LINE == 0 || i + 1 == words;
        shoal_add(out, "%s%#" PRIx64 "%s", i % WORDS_A_LINE ? "," : "\".quad ", word,
                  ends_line ? "\\n\"\n" : "");
    }
    for (size_t i = words * sizeof(uint64_t); i < size; i++)
        shoal_add(out, LINE(".byte %u"), (unsigned char)bytes[i]);
}

/* Debug sections are kept apart from the C file's own, for which the assembler writes the table of
 * lines only if it finds the first section of that name empty. */
static void enter_section(shoal_stream *out, const object_file *file, size_t index)
{
    const Elf64_Shdr *section = &file->sections[index];
    const char *name = name_of_section(file, index);
    if (strcmp(name, ".debug_line") == 0)
        shoal_add(out, LINE(".pushsection .debug_line") LINE(".popsection"));
    if (is_debugging(file, index))
        shoal_add(out, LINE(".pushsection %s,\\\"\\\",%%progbits,unique,1000000"), name);
    else
        shoal_add(out, LINE(".pushsection %s") LINE(".balign %zu"),
                  section->sh_flags & SHF_EXECINSTR ? ".text"
                  : section->sh_type == SHT_NOBITS  ? ".bss"
                  : section->sh_flags & SHF_WRITE   ? ".data"
                                                    : ".rodata",
                  max_size(section->sh_addralign, 1));
}

static shoal_status put_target(assembly *text, const object_file *file, const Elf64_Rela *entry,
                               const char *type)
{
    if (ELF64_R_SYM(entry->r_info) >= file->symbol_count)
        return refuse("a relocation with no symbol", "");
    const Elf64_Sym *symbol = &file->symbols[ELF64_R_SYM(entry->r_info)];
    const char *name = file->symbol_names + symbol->st_name;
    int64_t addend = entry->r_addend;
    if (symbol->st_shndx == SHN_UNDEF) {
        shoal_add(text->out, "%s", name);
    } else if (is_storage(file, symbol->st_shndx)) {
        size_t offset = min_size(place_in_storage(file, symbol), MOST_STORAGE);
        text->is_labelled[offset] = true;
        shoal_add(text->out, STORAGE_LABEL, text->name, offset);
    } else if (is_copied(file, symbol->st_shndx) && !strstr(type, "GOT")) {
        shoal_add(text->out, SECTION_LABEL, text->name, file->number, (size_t)symbol->st_shndx);
        addend += (int64_t)symbol->st_value;
    } else {
        return refuse("an unusual reference to ", name);
    }
    shoal_add(text->out, "%+" PRId64 "\\n\"\n", addend);
    return SHOAL_OK;
}

static shoal_status put_relocations(assembly *text, const object_file *file,
                                    const Elf64_Shdr *table)
{
    const Elf64_Rela *entries = (const Elf64_Rela *)(file->bytes + table->sh_offset);
    for (size_t i = 0; i < table->sh_size / sizeof *entries; i++) {
        const char *type = shoal_name_relocation(text->machine, ELF64_R_TYPE(entries[i].r_info));
        if (!type)
            return refuse("an unusual relocation in ", name_of_section(file, table->sh_info));
        shoal_add(text->out, "\".reloc " SECTION_LABEL "+%" PRIu64 ",%s,", text->name, file->number,
                  (size_t)table->sh_info, entries[i].r_offset, type);
        RETURN_IF_FAILED(put_target(text, file, &entries[i], type));
    }
    return SHOAL_OK;
}

static shoal_status put_section(assembly *text, const object_file *file, size_t index)
{
    const Elf64_Shdr *section = &file->sections[index];
    enter_section(text->out, file, index);
    shoal_add(text->out, LINE(SECTION_LABEL ":"), text->name, file->number, index);
    if (section->sh_type != SHT_NOBITS)
        put_data(text->out, file->bytes + section->sh_offset, section->sh_size);
    else if (section->sh_size > 0)
        shoal_add(text->out, LINE(".zero %" PRIu64), section->sh_size);
    for (size_t i = 0; i < file->section_count; i++)
        if (file->sections[i].sh_type == SHT_RELA && file->sections[i].sh_info == index)
            RETURN_IF_FAILED(put_relocations(text, file, &file->sections[i]));
    shoal_add(text->out, LINE(".popsection"));
    return SHOAL_OK;
}

static void put_function(const assembly *text, const object_file *file, const Elf64_Sym *symbol)
{
    const char *name = file->symbol_names + symbol->st_name;
    shoal_add(text->out, LINE(".set " FUNCTION_LABEL "," SECTION_LABEL "+%" PRIu64), text->name,
              file->number, name, text->name, file->number, (size_t)symbol->st_shndx,
              symbol->st_value);
    shoal_add(text->out, LINE(".type " FUNCTION_LABEL ",%%function"), text->name, file->number,
              name);
    shoal_add(text->out, LINE(".size " FUNCTION_LABEL ",%" PRIu64), text->name, file->number, name,
              symbol->st_size);
}

static shoal_status put_symbols(assembly *text, const object_file *file,
                                shoal_shipped_module *module)
{
    bool has_anchor = false;
    for (const Elf64_Sym *each = file->symbols; each < file->symbols + file->symbol_count; each++) {
        const char *name = file->symbol_names + each->st_name;
        if (ELF64_ST_TYPE(each->st_info) == STT_FUNC && is_copied(file, each->st_shndx)) {
            put_function(text, file, each);
        } else if (*name && each->st_shndx == SHN_UNDEF) {
            /* Clang's assembler drops a symbol that only .reloc names. */
            shoal_add(text->out, LINE(".globl %s"), name);
            if (ELF64_ST_TYPE(each->st_info) == STT_TLS)
                shoal_add(text->out, LINE(".type %s,%%tls_object"), name);
        } else if (strcmp(name, "shoal_anchor") == 0 && is_storage(file, each->st_shndx)) {
            module->anchor_offset = place_in_storage(file, each);
            has_anchor = true;
        }
    }
    return has_anchor ? SHOAL_OK : refuse("no kernels", "");
}

static shoal_status put_object(assembly *text, shoal_object object, size_t number,
                               shoal_shipped_module *module)
{
    object_file file = {.number = number};
    RETURN_IF_FAILED(shoal_machine_of(object, &text->machine));
    RETURN_IF_FAILED(open_object(object, &file));
    module->storage_bytes = storage_offset(&file, file.section_count);
    text->storage_bytes = max_size(text->storage_bytes, module->storage_bytes);
    for (size_t i = 0; i < file.section_count; i++) {
        if (is_storage(&file, i))
            text->storage_alignment =
                max_size(text->storage_alignment, file.sections[i].sh_addralign);
        if (is_copied(&file, i))
            RETURN_IF_FAILED(put_section(text, &file, i));
    }
    return put_symbols(text, &file, module);
}

static void put_storage(const assembly *text)
{
    shoal_add(text->out, LINE(".pushsection .tbss,\\\"awT\\\",%%nobits") LINE(".balign %zu"),
              text->storage_alignment);
    size_t end = min_size(text->storage_bytes, MOST_STORAGE);
    for (size_t offset = 0, written = 0; offset <= end; offset++) {
        if ((text->is_labelled[offset] || offset == end) && offset > written) {
            shoal_add(text->out, LINE(".zero %zu"), offset - written);
            written = offset;
        }
        if (text->is_labelled[offset])
            shoal_add(text->out,
                      LINE(".type " STORAGE_LABEL ",%%tls_object") LINE(STORAGE_LABEL ":"),
                      text->name, offset, text->name, offset);
    }
    shoal_add(text->out, LINE(".popsection"));
}

/* It is global, since link-time optimisation may part the assembly from the C that refers to it. */
static void put_table(const assembly *text, const shoal_shipped_module *modules, size_t count)
{
    const char *name = text->name;
    shoal_add(text->out,
              LINE(".pushsection .data.rel.ro,\\\"aw\\\"") LINE(".balign 8")
                  LINE(".globl %s" SHOAL_FUNCTIONS_SUFFIX) LINE(".hidden %s" SHOAL_FUNCTIONS_SUFFIX)
                      LINE("%s" SHOAL_FUNCTIONS_SUFFIX ":"),
              name, name, name);
    for (size_t i = 0; i < count; i++)
        shoal_add(text->out, LINE(".quad %s.%zu.shoal_prepare_thread,%s.%zu." SHOAL_ENTRY_FORMAT),
                  name, i, name, i, modules[i].kernel);
    shoal_add(text->out, LINE(".popsection"));
}

shoal_status shoal_put_assembly(shoal_stream *out, const char *name, const shoal_object *objects,
                                shoal_shipped_module *modules, size_t count)
{
    assembly text = {out, name, .is_labelled = calloc(MOST_STORAGE + 1, sizeof(bool)),
                     .storage_alignment = 1};
    if (!text.is_labelled)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for the text of an image");
    shoal_status status = SHOAL_OK;
    shoal_add(out, "__asm__(\n");
    for (size_t i = 0; i < count && status == SHOAL_OK; i++)
        status = put_object(&text, objects[i], i, &modules[i]);
    put_storage(&text);
    put_table(&text, modules, count);
    shoal_add(out, ");\n");
    free(text.is_labelled);
    return status;
}
