/* Copying an item takes a move or two when its size is a constant, and a call when it isn't. */
#ifndef SHOAL_SORT_RECORDS_ITEM_SIZE_H
#define SHOAL_SORT_RECORDS_ITEM_SIZE_H

/* Calls an inline function with `size` as a last argument, which is a constant if it is common. */
#define WITH_ITEM_SIZE(size, function, ...)                                                        \
    do {                                                                                           \
        switch (size) {                                                                            \
        case 1: function(__VA_ARGS__, 1); break;                                                   \
        case 2: function(__VA_ARGS__, 2); break;                                                   \
        case 4: function(__VA_ARGS__, 4); break;                                                   \
        case 8: function(__VA_ARGS__, 8); break;                                                   \
        case 12: function(__VA_ARGS__, 12); break;                                                 \
        case 16: function(__VA_ARGS__, 16); break;                                                 \
        case 24: function(__VA_ARGS__, 24); break;                                                 \
        case 32: function(__VA_ARGS__, 32); break;                                                 \
        default: function(__VA_ARGS__, size);                                                      \
        }                                                                                          \
    } while (0)

#endif
