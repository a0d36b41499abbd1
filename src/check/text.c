#include "check/text.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "base/text_stream.h"
#include "check/hooks.h"

extern const char shoal_check_prelude_last[];

static const struct {
    const char *name;
    size_t offset;
} variables[] = {
    {"threadIdx", offsetof(shoal_switchboard, thread)},
    {"blockIdx", offsetof(shoal_switchboard, block)},
    {"blockDim", offsetof(shoal_switchboard, block_size)},
    {"gridDim", offsetof(shoal_switchboard, grid)},
    {"rank", offsetof(shoal_switchboard, rank)},
    {"threads", offsetof(shoal_switchboard, threads)},
    {"dynamic", offsetof(shoal_switchboard, dynamic)},
};

/* It just returns while its slot is empty, as all are when the module's constructors run. */
static void write_hook(shoal_stream *out, const char *name, size_t slot)
{
    shoal_add(out, "\".globl %s; .hidden %s; %s: ", name, name, name);
#ifdef __aarch64__
    shoal_add(out,
              "adrp x16, .Lshoal_board+%zu; ldr x16, [x16, :lo12:.Lshoal_board+%zu]; "
              "cbz x16, 1f; br x16",
              slot, slot);
#else
    shoal_add(out, "mov .Lshoal_board+%zu(%%rip), %%r11; test %%r11, %%r11; jz 1f; jmp *%%r11",
              slot);
#endif
    shoal_add(out, "; 1: ret\\n\"\n");
}

char *shoal_write_checked_prelude(void)
{
    shoal_stream *out = &(shoal_stream){0};
    shoal_add(out,
              "__asm__(\".pushsection .bss; .balign 64; .globl " SHOAL_SWITCHBOARD
              "; " SHOAL_SWITCHBOARD ": .Lshoal_board: .zero %zu\\n\"\n",
              sizeof(shoal_switchboard));
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
        shoal_add(out, "\".set shoal_checked_%s, .Lshoal_board+%zu\\n\"\n", variables[i].name,
                  variables[i].offset);
    shoal_add(out, "\".popsection; .pushsection .text; .balign 16\\n\"\n");
    write_hook(out, "__sanitizer_cov_trace_pc", offsetof(shoal_switchboard, step));
    const shoal_hook *hook = NULL;
    for (size_t i = 0; (hook = shoal_hook_at(i)) != NULL; i++)
        write_hook(out, hook->name, offsetof(shoal_switchboard, hooks) + i * sizeof hook->function);
    shoal_add(out, "\".popsection\");\n#define SHOAL_ARRAY_SPACING %d\n%s", 1 << SHOAL_ARRAY_SHIFT,
              shoal_check_prelude_last);
    return shoal_finish_text(out);
}

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

/* The end of the word, literal or single character at `at`. The text has no comments. */
static const char *end_of_piece(const char *at)
{
    const char *end = at + 1;
    if (is_in_word(*at)) {
        while (is_in_word(*end) || (*end == '\'' && isdigit((unsigned char)*at)))
            end++;
    } else if (*at == '"' || *at == '\'') {
        while (*end && *end != *at && *end != '\n')
            end += end[0] == '\\' && end[1] ? 2 : 1;
        end += *end == *at;
    }
    return end;
}

/* Past blanks and #line. */
static const char *next_token(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\n");
        if (*at != '#')
            return at;
        at += strcspn(at, "\n");
    }
}

char *shoal_mark_returns(const char *program)
{
    shoal_stream *out = &(shoal_stream){0};
    int depth = 0; /* in the braces of a kernel or function, counted from its own */
    char before = '\0';
    for (const char *at = program, *end = NULL; *at; at = end) {
        end = end_of_piece(at);
        depth += (*at == '{' && (depth > 0 || before == ')')) - (*at == '}' && depth > 0);
        const char *after = end - at == 6 && strncmp(at, "return", 6) == 0 ? next_token(end) : "";
        bool is_last = *after == ';' && depth == 1 && *next_token(after + 1) == '}';
        if (*after == ';' && !is_last) /* the source's own `;` ends this */
            shoal_add(out, "do { shoal_checked_return(); return; } while (0)");
        else
            shoal_add_bytes(out, at, (size_t)(end - at));
        if (!isspace((unsigned char)*at))
            before = *at;
    }
    return shoal_finish_text(out);
}
