/* Spellings. Each is kept once, so words compare by address and carry what is known of them. */
#ifndef SHOAL_LANG_WORDS_H
#define SHOAL_LANG_WORDS_H

#include <shoal/base.h>

typedef enum lang_kind {
    KIND_END, /* past the last token, and an empty macro argument */
    KIND_NAME,
    KIND_NUMBER,
    KIND_STRING,
    KIND_CHARACTER,
    KIND_PUNCTUATOR,
    KIND_PRAGMA, /* a whole directive */
    KIND_STRAY   /* an error, unless a condition leaves it out */
} lang_kind;

/* The words that passes look for. A punctuator of one character is that character. */
enum {
    ID_NONE = 0,
    ID_ARROW = 256,
    ID_SCOPE,
    ID_ELLIPSIS,
    ID_PASTE,
    ID_STEP, /* ++ and -- */
    ID_SHIFT_LEFT,
    ID_SHIFT_RIGHT,
    ID_AT_MOST,
    ID_AT_LEAST,
    ID_EQUAL,
    ID_UNEQUAL,
    ID_AND,
    ID_OR,

    ID_VOID,
    ID_AUTO,
    ID_BOOL,
    ID_LONG,
    ID_INT,
    ID_UNSIGNED,
    ID_ENUM,
    ID_STRUCT, /* and union and class */
    ID_TYPEOF,
    ID_SIZEOF, /* and alignof */
    ID_TRUE,
    ID_FALSE,
    ID_NULL,
    ID_IF,
    ID_ELSE,
    ID_FOR,
    ID_LOOP, /* while and switch */
    ID_RETURN,
    ID_TEMPLATE,
    ID_NAMESPACE,
    ID_OPERATOR,
    ID_ASSERT,
    ID_PRAGMA,
    ID_DEFINED,
    ID_LINE,
    ID_FILE,
    ID_COUNTER,
    ID_LAUNCH_BOUNDS,
    ID_SHOAL_FOR,
    ID_POSITION,
    ID_PRINTF,
    ID_ATOMIC,
    ID_MATHS_OF_ONE,
    ID_MATHS_OF_TWO,
    ID_CLASSIFIES, /* isnan and its kin */
    ID_RESERVED,   /* by OpenCL */
    ID_CXX_CAST,
    ID_CXX,
    ID_CLASS,
    ID_TYPENAME,
    ID_USING,
    ID_ACCESS, /* public and protected */
    ID_ASM,
    ID_HOST_ONLY,
    ID_TEXTURE,
    ID_LIBRARY,     /* the namespace of one of the toolkit's, for kernels */
    ID_LIBRARY_PART /* a name from one, which may be used without a namespace */
};

enum {
    IS_CONST = 1 << 0,
    IS_CONSTEXPR = 1 << 1,
    IS_VOLATILE = 1 << 2,
    IS_RESTRICT = 1 << 3,
    IS_STATIC = 1 << 4,
    IS_EXTERN = 1 << 5,
    IS_TYPEDEF = 1 << 6,
    IS_REGISTER = 1 << 7,
    IS_INLINE = 1 << 8,
    IS_FORCEINLINE = 1 << 9,
    IS_NOINLINE = 1 << 10,
    IS_KERNEL = 1 << 11,
    IS_DEVICE = 1 << 12,
    IS_HOST = 1 << 13,
    IS_AICORE = 1 << 14,
    IS_SHARED = 1 << 15,
    IS_CONSTANT = 1 << 16,
    IS_GM = 1 << 17,
    IS_UBUF = 1 << 18,
    IS_NATIVE = 1 << 19, /* in our headers: the target has this already, so it is not written */
    IS_QUALIFIER = (1 << 20) - 1, /* any of the above */
    IS_FOR_DEVICE = IS_KERNEL | IS_DEVICE | IS_AICORE,

    IS_ATTRIBUTE = 1 << 20, /* with arguments in parentheses */
    IS_TYPE_KEYWORD = 1 << 21,
    IS_TYPE_NAME = 1 << 22, /* a typedef that every target has */
    IS_KEYWORD = 1 << 23    /* any other word that can't name a variable */
};

typedef struct lang_word {
    const char *text; /* ended by a NUL */
    size_t length;
    struct lang_word *next; /* with the same hash */
    lang_kind kind;
    int id;
    uint32_t traits; /* IS_* */
    shoal_type type; /* the number that it stands for */

    struct lang_macro *macro;
    uint32_t macro_parameter; /* its position from 1, while a #define is read */

    struct lang_symbol *symbol; /* in the scope being parsed */
    struct lang_symbol *member; /* an array or pointer member of that name */
    struct lang_item *function; /* the latest definition */
    struct lang_symbol *tags;   /* the structs of that name that have a body */
    struct lang_item *built_in; /* the latest of our own items to define it */
    bool is_namespace;
    bool is_in_std;    /* our own namespace std has it */
    bool is_the_users; /* the source has a function of this name, or anything at file scope */
    bool has_device_function;
    bool is_befriended;
    bool names_a_method;
    bool is_looked_up;     /* among the prelude's extras */
    bool is_called;        /* and seen there before a `(` */
    bool is_claim_settled; /* see claims.c */
    bool is_claimed;       /* the source declares it, so no macro of that name may expand */
    bool is_outer;         /* it names a type, or something at file scope */
    uint8_t need;          /* the ways in which kept code mentions it */
    uint32_t uses;         /* SHOAL_USES_* of whatever has this name at file scope */
    uint64_t hoisted;      /* a bit for each block variable outside kernels that it reaches */
    uint64_t variables;    /* likewise for the program's variables, by index modulo 64 */
} lang_word;

struct lang_context;

/* `kind` counts only for a spelling that is new. */
lang_word *shoal_lang_intern(struct lang_context *context, lang_kind kind, const char *text,
                             size_t length);
lang_word *shoal_lang_name(struct lang_context *context, const char *text);
void shoal_lang_forget_macros(struct lang_context *context);
void shoal_lang_learn_words(struct lang_context *context);

#endif
