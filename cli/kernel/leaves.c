#include "leaves.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/diagnostics.h"
#include "value.h"

enum { MOST_LEAVES = 4096, PATH_BYTES = 512 };

typedef struct leaf_memory {
    struct leaf_memory *next;
    alignas(max_align_t) char bytes[];
} leaf_memory;

typedef struct lister {
    const kernel_request *request;
    kernel_leaves *leaves;
    const shoal_parameter_info **list;
    const shoal_parameter_info *variable; /* being listed, or NULL */
    char path[PATH_BYTES];
} lister;

static void *allocate(kernel_leaves *leaves, size_t bytes)
{
    leaf_memory *memory = calloc(1, sizeof *memory + bytes);
    if (memory == NULL) {
        fail(EXIT_SYSTEM, "out of memory");
        return NULL;
    }
    memory->next = leaves->memory;
    leaves->memory = memory;
    return memory->bytes;
}

void free_leaves(kernel_leaves *leaves)
{
    while (leaves != NULL && leaves->memory != NULL) {
        leaf_memory *memory = leaves->memory;
        leaves->memory = memory->next;
        free(memory);
    }
    free(leaves);
}

/* The type of an element's numbers, if they have one type and no gaps; else 0. */
static shoal_type uniform_type(const shoal_parameter_info *info)
{
    shoal_type type = info->type;
    size_t bytes = type != 0 ? info->size : 0;
    for (size_t i = 0; i < info->member_count; i++) {
        const shoal_parameter_info *member = info->members[i];
        const bool is_plain = !(member->flags & (SHOAL_PARAMETER_POINTER | SHOAL_PARAMETER_BOOL));
        const shoal_type own = is_plain ? uniform_type(member) : 0;
        if (own == 0 || (i > 0 && own != type))
            return 0;
        type = own;
        bytes += member->size * member->count;
    }
    return bytes == info->size ? type : 0;
}

/* Whether a word of the request is the path and then one of `next`, or its end if that is "=". */
static bool is_mentioned(const lister *at, const char *next)
{
    const kernel_request *request = at->request;
    const word_list *lists[] = {&request->values, &request->prints, &request->saves,
                                &request->expects};
    const size_t length = strlen(at->path);
    for (size_t i = 0; i < sizeof lists / sizeof lists[0]; i++) {
        for (const char **word = lists[i]->words; *word != NULL; word++) {
            if (strncmp(*word, at->path, length) == 0 &&
                strchr(next, (*word)[length] != '\0' ? (*word)[length] : '=') != NULL)
                return true;
        }
    }
    return false;
}

static bool is_given_null(const lister *at)
{
    const size_t length = strlen(at->path);
    for (const char **word = at->request->values.words; *word != NULL; word++) {
        if (strncmp(*word, at->path, length) == 0 &&
            (strcmp(*word + length, "=null") == 0 || strcmp(*word + length, "=NULL") == 0))
            return true;
    }
    return false;
}

static int add_leaf(lister *at, shoal_parameter_info info, shoal_argument *slot)
{
    shoal_kernel_info *flat = &at->leaves->flat;
    if (flat->parameter_count == MOST_LEAVES)
        return fail_usage("%s is one of too many parts; give its variable whole", at->path);
    kernel_leaf *leaf = allocate(at->leaves, sizeof *leaf + strlen(at->path) + 1);
    if (leaf == NULL)
        return EXIT_SYSTEM;
    const bool is_block = info.count != 1 || (info.flags & SHOAL_PARAMETER_STRUCT);
    *leaf = (kernel_leaf){info, .slot = slot};
    leaf->info.name = memcpy(leaf + 1, at->path, strlen(at->path) + 1);
    leaf->info.type = uniform_type(&info);
    if (at->variable != NULL || (is_block && !is_pointer(&info)))
        leaf->bytes = info.size * info.count;
    leaf->is_null = is_pointer(&info) && is_given_null(at);
    if (leaf->is_null)
        leaf->info.flags &= ~SHOAL_PARAMETER_POINTER;
    if (at->variable != NULL) {
        leaf->variable = at->variable->name;
        leaf->info.flags |= SHOAL_PARAMETER_POINTER | (at->variable->flags & SHOAL_PARAMETER_CONST);
    }
    at->list[flat->parameter_count++] = &leaf->info;
    return EXIT_DONE;
}

static int add_value(lister *at, shoal_parameter_info info, shoal_argument *slot);

/* An array's elements, or a struct's members. */
static int add_parts(lister *at, shoal_parameter_info whole, shoal_argument *slot)
{
    const bool is_array = whole.count != 1;
    const size_t count = is_array ? whole.count : whole.member_count;
    shoal_argument *parts = slot != NULL ? allocate(at->leaves, count * sizeof *parts) : NULL;
    if (slot != NULL && parts == NULL)
        return EXIT_SYSTEM;
    if (slot != NULL)
        *slot = shoal_members_argument(parts, count);
    char *end = at->path + strlen(at->path);
    const size_t room = sizeof at->path - (size_t)(end - at->path);
    int code = EXIT_DONE;
    for (size_t i = 0; i < count && code == EXIT_DONE; i++) {
        shoal_parameter_info part = is_array ? whole : *whole.members[i];
        if (is_array) {
            part.count = 1;
            part.offset = i * whole.size;
            (void)snprintf(end, room, "[%zu]", i);
        } else {
            (void)snprintf(end, room, ".%s", part.name);
        }
        part.offset += whole.offset;
        code = add_value(at, part, slot != NULL ? &parts[i] : NULL);
    }
    *end = '\0';
    return code;
}

static int add_value(lister *at, shoal_parameter_info info, shoal_argument *slot)
{
    if (at->variable != NULL && is_pointer(&info))
        return is_mentioned(at, "=[")
                   ? fail_usage("%s is a pointer in a variable, which can't be given a buffer; "
                                "make it a parameter of the kernel",
                                at->path)
                   : EXIT_DONE;
    const bool has_parts =
        info.count != 1 || (!is_pointer(&info) && (info.flags & SHOAL_PARAMETER_STRUCT));
    const bool can_be_whole =
        at->variable != NULL || (!is_pointer(&info) && uniform_type(&info) != 0);
    if (has_parts && (is_mentioned(at, ".[") || !can_be_whole))
        return add_parts(at, info, slot);
    return add_leaf(at, info, slot);
}

static bool is_parameter(const shoal_kernel_info *signature, const char *name)
{
    for (size_t i = 0; i < signature->parameter_count; i++) {
        if (strcmp(signature->parameters[i]->name, name) == 0)
            return true;
    }
    return false;
}

static int add_all(lister *at, const shoal_program *program)
{
    const shoal_kernel_info *signature = at->leaves->signature;
    int code = EXIT_DONE;
    for (size_t i = 0; i < signature->parameter_count && code == EXIT_DONE; i++) {
        (void)snprintf(at->path, sizeof at->path, "%s", signature->parameters[i]->name);
        code = add_value(at, *signature->parameters[i], &at->leaves->arguments[i]);
    }
    for (size_t i = 0; i < shoal_program_variable_count(program) && code == EXIT_DONE; i++) {
        at->variable = shoal_program_variable_at(program, i);
        (void)snprintf(at->path, sizeof at->path, "%s%s",
                       is_parameter(signature, at->variable->name) ? "::" : "", at->variable->name);
        code = add_value(at, *at->variable, NULL);
    }
    return code;
}

int list_leaves(const shoal_program *program, const kernel_request *request, kernel_leaves **leaves)
{
    *leaves = calloc(1, sizeof **leaves);
    if (*leaves == NULL)
        return fail(EXIT_SYSTEM, "out of memory");
    const shoal_kernel_info *signature = shoal_program_kernel_at(program, 0);
    lister at = {request, *leaves, .list = allocate(*leaves, MOST_LEAVES * sizeof(void *))};
    (*leaves)->flat = (shoal_kernel_info){signature->name, 0, at.list, signature->flags};
    (*leaves)->signature = signature;
    (*leaves)->arguments = allocate(*leaves, signature->parameter_count * sizeof(shoal_argument));
    return at.list != NULL && (*leaves)->arguments != NULL ? add_all(&at, program) : EXIT_SYSTEM;
}
