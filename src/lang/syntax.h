/* The shape of a program: its items, its declarations, and what each name refers to.
 *
 * This is no grammar. Expressions and statements stay tokens, and whatever is not recognised, as
 * most of C++ is not, passes through for the target's compiler to judge. */
#ifndef SHOAL_LANG_SYNTAX_H
#define SHOAL_LANG_SYNTAX_H

#include <string.h>

#include "lang/context.h"

/* Tokens [start, end). Token 0 is of KIND_END, so an index of 0 means none. */
typedef struct lang_range {
    size_t start, end;
} lang_range;

typedef enum lang_place { IN_FILE, IN_BLOCK, IN_FOR, IN_STRUCT, IN_PARAMETERS, IN_CAST } lang_place;

typedef struct lang_declaration {
    lang_place place;
    lang_range specifiers;
    size_t end;      /* its `;`, or a parameter's or cast's `,` or `)` */
    uint32_t traits; /* IS_* of the specifiers */
    shoal_type type; /* of the innermost elements, if they are numbers */
    bool is_bool, is_void;
    size_t body;               /* the `{` of a struct or an enum that it defines */
    lang_range named;          /* its type's name or tag, with any qualifiers and arguments */
    bool is_nested;            /* in a block inside a function's own */
    struct lang_symbol *alias; /* the typedef that it names */
    struct lang_symbol *symbols;
} lang_declaration;

typedef enum lang_role {
    ROLE_VARIABLE,
    ROLE_CONSTANT, /* a number whose initialiser can stand wherever its name does */
    ROLE_ENUMERATOR,
    ROLE_TYPE,
    ROLE_TAG,
    ROLE_FUNCTION,
    ROLE_ARGUMENT /* a template's parameter that is a value; one that is a type is a ROLE_TYPE */
} lang_role;

typedef enum lang_storage { STORED_PLAINLY, STORED_IN_BLOCK, STORED_DYNAMICALLY } lang_storage;

typedef struct lang_symbol {
    lang_role role;
    lang_storage storage;
    lang_declaration *declaration;
    struct lang_symbol *next; /* in its declaration */
    struct lang_item *item;
    size_t slot;            /* its number in the item */
    size_t name;            /* none in a cast, or for some parameters */
    lang_range declarator;  /* without the initialiser */
    lang_range initialiser; /* for a tag, its keyword */
    lang_range origin;      /* the first value that a pointer is given, other than null */
    uint32_t traits;        /* IS_* of the specifiers, the declarator and any typedef */
    unsigned stars;         /* these count those of a typedef too */
    unsigned dimensions;
    bool decays; /* a parameter written as an array; counted as a star */
    bool is_reference, is_function_pointer;
    bool is_read_only;      /* its innermost elements are const */
    bool points_into_block; /* as far as the warning on volatile needs to know */
    uint64_t hoisted_bit;   /* for block memory declared outside kernels */
    bool is_at_file_scope;
    size_t body;                    /* of a tag: its `{`, if it has one here */
    shoal_type number;              /* of an enum's tag */
    size_t steps;                   /* of an enumerator: how far it is past its initialiser, or 0 */
    struct lang_variable *variable; /* that it declares */

    struct lang_symbol *shadowed, *bound_before;
} lang_symbol;

typedef enum lang_item_kind {
    ITEM_OTHER,
    ITEM_PROTOTYPE,
    ITEM_FUNCTION,
    ITEM_INSTANCE, /* a template's explicit instantiation, or a kernel that is asked for */
    ITEM_NAMESPACE /* its opening, or its closing brace */
} lang_item_kind;

typedef struct lang_name {
    struct lang_name *next;
    lang_word *word;
} lang_name;

/* One thing at file scope, or a member of a struct. */
typedef struct lang_item {
    struct lang_item *next, *previous;
    lang_item_kind kind;
    lang_range range;
    size_t head; /* its start, after any `template <...>` */
    size_t symbol_count;
    struct lang_item *space; /* the opening of the namespace that it is in, or that it closes */
    lang_name *names;        /* that it defines at file scope */
    lang_symbol *template_parameters;
    bool is_kept, is_replaced; /* one of ours gives way to the user's own */

    /* For functions. An operator has no name. */
    size_t name, parameters, body; /* the name, the `(` and the `{` */
    uint32_t traits;               /* IS_* before the name */
    bool is_chosen, is_wrapped;    /* of kernels */
    lang_symbol *result;
    struct lang_item *overload; /* an earlier definition of the same name */
    struct lang_instance *instances;
} lang_item;

typedef struct lang_note {
    size_t partner;                /* the other bracket */
    lang_symbol *symbol;           /* that a name declares or refers to */
    lang_declaration *declaration; /* that starts here */
    int body_of;                   /* ID_STRUCT or ID_ENUM, at such a `{` */
    /* The member whose start, head or parameters are here. */
    lang_item *member;
} lang_note;

enum { MOST_HOISTED = 64 };

typedef struct lang_program {
    lang_context *context;
    const lang_token *tokens; /* with a few of KIND_END after `count` */
    lang_note *notes;
    size_t count;
    lang_item *first_item, *last_item;
    lang_symbol *hoisted[MOST_HOISTED];
    size_t hoisted_count;
    struct lang_kernel *kernels;
    struct lang_variable *variables;
    unsigned pointer_depth; /* while a type is laid out */
} lang_program;

static inline lang_word *word_at(const lang_program *program, size_t at)
{
    return program->tokens[at].word;
}

static inline int id_at(const lang_program *program, size_t at)
{
    return word_at(program, at)->id;
}

#define REFUSE_AT(program, at, ...) REFUSE((program)->context, &(program)->tokens[at], __VA_ARGS__)

/* Past a token, or past all that it opens. */
static inline size_t skip(const lang_program *program, size_t at)
{
    spend(program->context, 1);
    size_t partner = program->notes[at].partner;
    return (partner > at ? partner : at) + 1;
}

/* A name that a program may give to something. */
static inline bool is_identifier(const lang_word *word)
{
    return word->kind == KIND_NAME && !(word->traits & ~(uint32_t)IS_TYPE_NAME);
}

static inline bool is_member_at(const lang_program *program, size_t at)
{
    return id_at(program, at - 1) == '.' || id_at(program, at - 1) == ID_ARROW;
}

/* The symbol whose declaration has this token as its name. */
static inline lang_symbol *declared_at(const lang_program *program, size_t at)
{
    lang_symbol *symbol = program->notes[at].symbol;
    return symbol && symbol->name == at ? symbol : NULL;
}

/* The user's function that the name at `at` stands for. */
static inline lang_item *function_at(const lang_program *program, size_t at)
{
    const lang_symbol *symbol = program->notes[at].symbol;
    bool is_other = (symbol && symbol->role != ROLE_FUNCTION) || is_member_at(program, at);
    return is_other ? NULL : word_at(program, at)->function;
}

static inline bool is_kernel(const lang_item *item)
{
    return item->traits & IS_KERNEL;
}

static inline bool is_template(const lang_item *item)
{
    return item->head != item->range.start;
}

static inline bool is_written(const lang_item *item)
{
    return item->is_kept && item->kind != ITEM_INSTANCE && !(item->traits & IS_NATIVE);
}

static inline bool has_name(const lang_program *program, size_t at, const char *name)
{
    return strcmp(word_at(program, at)->text, name) == 0;
}

/* The name of the namespace that `space` opens, or NULL. */
static inline const lang_word *name_of_space(const lang_item *space)
{
    return space && space->names ? space->names->word : NULL;
}

/* The member function that starts at `at` and is left out, or NULL. */
static inline const lang_item *dropped_at(const lang_program *program, size_t at)
{
    const lang_item *member = program->notes[at].member;
    return member && member->range.start == at && member->parameters && !member->is_kept ? member
                                                                                         : NULL;
}

/* The token at `at`, or the first after it, that is in no such function. */
static inline size_t next_kept(const lang_program *program, size_t at)
{
    spend(program->context, 1);
    while (dropped_at(program, at))
        at = dropped_at(program, at)->range.end;
    return at;
}

#define FOR_EACH_KEPT_TOKEN(at, program, item)                                                     \
    for (size_t at = (item)->range.start; (at) < (item)->range.end;                                \
         (at) = next_kept(program, (at) + 1))

/* items.c: pairs the brackets and finds the items. */
lang_program *shoal_lang_outline(lang_context *context, lang_tokens tokens);
/* Finds the members of the struct that `brace` opens. The first is noted at its first token. */
void shoal_lang_outline_members(lang_program *program, size_t brace);
void shoal_lang_add_name(lang_program *program, lang_item *item, size_t name);

/* brackets.c */
void shoal_lang_pair_brackets(lang_program *program);
/* The `>` or `>>` that closes the `<` at `at`, or 0. */
size_t shoal_lang_closing_angle(const lang_program *program, size_t at);
/* The template argument or parameter from `start` on, in a list that ends at `closing`. */
lang_range shoal_lang_template_entry(const lang_program *program, size_t start, size_t closing);
#define FOR_EACH_TEMPLATE_ENTRY(entry, program, opening, closing)                                  \
    for (lang_range entry = shoal_lang_template_entry(program, (opening) + 1, closing);            \
         (entry).start; (entry) = shoal_lang_template_entry(program, (entry).end + 1, closing))
/* The first `,` or `;` or unopened bracket from `at`. */
size_t shoal_lang_end_of_value(const lang_program *program, size_t at);
/* The first entry in the list that `opening` starts, and the one after `entry`: empty at the end.
 */
lang_range shoal_lang_first_entry(const lang_program *program, size_t opening);
lang_range shoal_lang_next_entry(const lang_program *program, lang_range entry);
#define FOR_EACH_ENTRY(entry, program, opening)                                                    \
    for (lang_range entry = shoal_lang_first_entry(program, opening); (entry).start;               \
         (entry) = shoal_lang_next_entry(program, entry))

/* declarations.c: notes the declaration at `at`, if there is one. It binds no names. */
lang_declaration *shoal_lang_read_declaration(lang_program *program, lang_item *item, size_t at,
                                              lang_place place);
/* Reads only the specifiers at `at`, once names are resolved. False if they name no type. */
bool shoal_lang_read_type(lang_program *program, size_t at, lang_declaration *declaration);
lang_symbol *shoal_lang_new_symbol(lang_program *program, lang_item *item, lang_role role,
                                   size_t name);
/* 0, NULL or {0}, perhaps in parentheses or cast. */
bool shoal_lang_is_null(const lang_program *program, lang_range value);

/* scopes.c: finds every declaration, and resolves every name. */
void shoal_lang_resolve(lang_program *program);

/* The symbol of a parameter, or NULL if it is not understood. */
static inline lang_symbol *parameter_of(const lang_program *program, lang_range entry)
{
    const lang_declaration *declaration = program->notes[entry.start].declaration;
    return declaration ? declaration->symbols : NULL;
}

/* reach.c: keeps the items that are kept already, and what they need. The rest is the host's. */
void shoal_lang_keep_reached(lang_program *program);
/* Whether the name at `at` may stand for something at file scope, or for a member function. */
bool shoal_lang_refers_outward(const lang_program *program, size_t at);

/* lacks.c: refuses what kept code needs and the target lacks. */
void shoal_lang_check_needs(lang_program *program);

/* guesses.c: the end of the read at `at`, if an atomicCAS goes on to test its value; or 0. */
size_t shoal_lang_end_of_guess(const lang_program *program, size_t at);

/* facts.c: what each name uses, and the warnings. */
void shoal_lang_find_facts(lang_program *program);

#endif
