#ifndef SHOAL_DEVICE_IMAGE_FORMAT_H
#define SHOAL_DEVICE_IMAGE_FORMAT_H

/* Version 1 of an image. Only shoal reads these. */
struct shoal_image_part {
    unsigned backend;    /* a shoal_backend */
    unsigned level;      /* the least that a device needs: 75 for compute capability 7.5 */
    const char *absence; /* why there is no code, or NULL */
    const char *facts;   /* the kernels' names and parameters */
    unsigned long facts_bytes;
    const char *code;               /* OpenCL C or PTX */
    void (*const *functions)(void); /* on the CPU */
};

struct shoal_image {
    unsigned version;
    unsigned part_count;
    const struct shoal_image_part *parts;
};

#endif
