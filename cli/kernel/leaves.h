/* What the command line can name: a kernel's parameters, the members of those that are structs, and
 * the program's variables. Functions return an exit code. */
#ifndef SHOAL_CLI_KERNEL_LEAVES_H
#define SHOAL_CLI_KERNEL_LEAVES_H

#include "request.h"

typedef struct kernel_leaf {
    /* Its name is the whole path, as "box.corner.x". A struct of numbers of one type has that type.
     * A variable's leaf is described as a pointer to it. */
    shoal_parameter_info info;
    bool is_null;         /* a pointer given as null, which is then not described as a pointer */
    size_t bytes;         /* if it is part of a variable, or is passed as bytes; else 0 */
    const char *variable; /* the one that it lies in, at info.offset; or NULL */
    shoal_argument *slot; /* or else its place in the launch's arguments */
} kernel_leaf;

typedef struct kernel_leaves {
    shoal_kernel_info flat; /* each parameter is the start of a kernel_leaf */
    const shoal_kernel_info *signature;
    shoal_argument *arguments; /* one for each parameter of the signature */
    struct leaf_memory *memory;
} kernel_leaves;

static inline const kernel_leaf *leaf_of(const shoal_parameter_info *parameter)
{
    return (const kernel_leaf *)parameter;
}

/* A struct is one leaf, or is taken apart if the request names a part of it. Call free_leaves
 * whatever the result. */
int list_leaves(const shoal_program *program, const kernel_request *request,
                kernel_leaves **leaves);
void free_leaves(kernel_leaves *leaves);

#endif
