/* The extension module shoal._native: thin calls into the library, on Python's stable ABI.
 * python/shoal/_native.pyi lists them. Arrays arrive contiguous and in the host's byte order. */
#ifndef SHOAL_PYTHON_NATIVE_H
#define SHOAL_PYTHON_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <shoal/shoal.h>

#define DEVICE_CAPSULE "shoal.device"
#define PROGRAM_CAPSULE "shoal.program"
#define BUFFER_CAPSULE "shoal.buffer"

extern PyMethodDef sort_functions[], device_functions[], buffer_functions[], program_functions[],
    launch_functions[];

/* Raises the exception for `status`, with this thread's shoal_last_error. Returns NULL. */
PyObject *raise_failure(shoal_status status);

static inline PyObject *none_or_failure(shoal_status status)
{
    return status == SHOAL_OK ? Py_NewRef(Py_None) : raise_failure(status);
}

/* A str, or None for NULL. Compilers and drivers may write anything, so bad UTF-8 is replaced. */
PyObject *text_of(const char *text);

/* Appends `item` and gives up the reference to it. False, with an exception set, if it is NULL. */
bool append_new(PyObject *list, PyObject *item);

/* `size` bytes that last as long as the list `keep`. NULL with an exception set on failure. */
void *allocate_kept(PyObject *keep, size_t size);

/* A list of bytes objects as strings and a NULL, which last as long as both lists. */
const char *const *strings_of(PyObject *list, PyObject *keep);

/* For "O&": the capsule of a device, or None for NULL; and that of a program. */
int parse_device(PyObject *object, void *device);
int parse_program(PyObject *object, void *program);

/* The fields of each shoal.Finding, in order. */
PyObject *list_findings(const shoal_findings *findings);

#endif
