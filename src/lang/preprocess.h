/* From files to the tokens that a compiler would parse. */
#ifndef SHOAL_LANG_PREPROCESS_H
#define SHOAL_LANG_PREPROCESS_H

#include "lang/context.h"

/* lex.c. One more token follows those counted: of KIND_END, and at the start of a line. */
lang_tokens shoal_lang_lex(lang_context *context, const char *file, const char *text,
                           size_t length);

/* files.c */
lang_file shoal_lang_main_file(lang_context *context);
lang_file shoal_lang_common_prelude(void);
/* `includer` is NULL for a name in angle brackets. A header that is missing has no path. */
lang_file shoal_lang_find_header(lang_context *context, const lang_token *place, const char *name,
                                 const lang_file *includer);
/* Most are the host's. This says what to do if a kernel turns out to need it. */
void shoal_lang_note_missing(lang_context *context, const lang_token *place, const char *name,
                             bool is_quoted);

/* macros.c. `line` is what follows #define, and must last. */
void shoal_lang_define(lang_context *context, const lang_token *place, const lang_token *line,
                       size_t count);
/* Appends to `output`. All that comes of a macro has the position of the macro's name. */
void shoal_lang_expand(lang_context *context, const lang_token *input, size_t count,
                       lang_tokens *output);
/* The tokens as text, with a space wherever there was any. */
lang_text shoal_lang_spell(lang_context *context, const lang_token *tokens, size_t count);

bool shoal_lang_is_our_macro(const lang_word *word);

/* evaluate.c. An integer expression as #if reads it, so a name is 0. False if it is none. */
bool shoal_lang_evaluate(lang_context *context, const lang_token *tokens, size_t count,
                         uint64_t *value);

/* extras.c. The definitions that make the common prelude include what the tokens may use, and then
 * a NULL. */
enum { EXTRA_COUNT = 9 };
void shoal_lang_find_extras(lang_context *context, lang_tokens tokens, bool has_claims,
                            const char *wanted[EXTRA_COUNT + 1]);

/* claims.c. Whether `tokens` start with the parameters of a function that is being defined. */
bool shoal_lang_opens_definition(lang_context *context, const lang_token *tokens, size_t count,
                                 bool is_auto);
/* A token for each name of ours that the source declares. They are granted after the prelude. */
lang_tokens shoal_lang_find_claims(lang_context *context, lang_tokens tokens);
void shoal_lang_grant_claims(lang_context *context, lang_tokens claims, lang_tokens prelude);

/* assembly.c. The tokens, of which the first are the prelude's, with C for simple inline PTX. */
lang_tokens shoal_lang_replace_assembly(lang_context *context, lang_tokens tokens,
                                        size_t prelude_count);

/* preprocess.c. The common prelude and the source, with each pragma as one token. */
lang_tokens shoal_lang_preprocess(lang_context *context);

#endif
