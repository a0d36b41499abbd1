#include "native.h"

#include <string.h>

PyObject *text_of(const char *text)
{
    if (text == NULL)
        Py_RETURN_NONE;
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
}

bool append_new(PyObject *list, PyObject *item)
{
    const bool is_appended = item != NULL && PyList_Append(list, item) == 0;
    Py_XDECREF(item);
    return is_appended;
}

void *allocate_kept(PyObject *keep, size_t size)
{
    PyObject *memory = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)size);
    return append_new(keep, memory) ? PyByteArray_AsString(memory) : NULL;
}

const char *const *strings_of(PyObject *list, PyObject *keep)
{
    const Py_ssize_t count = PyList_Size(list);
    const char **strings =
        count < 0 ? NULL : allocate_kept(keep, (size_t)(count + 1) * sizeof *strings);
    if (strings == NULL)
        return NULL;
    for (Py_ssize_t i = 0; i < count; i++) {
        if (!PyArg_Parse(PyList_GetItem(list, i), "y", &strings[i]))
            return NULL;
    }
    strings[count] = NULL;
    return strings;
}

PyObject *raise_failure(shoal_status status)
{
    /* First, since importing may collect garbage that calls the library again. */
    PyObject *message = text_of(shoal_last_error());
    PyObject *errors = message == NULL ? NULL : PyImport_ImportModule("shoal._errors");
    if (errors != NULL)
        Py_XDECREF(PyObject_CallMethod(errors, "raise_failure", "iO", (int)status, message));
    Py_XDECREF(errors);
    Py_XDECREF(message);
    return NULL;
}

static int add_contents(PyObject *module)
{
    PyMethodDef *const tables[] = {sort_functions, device_functions, buffer_functions,
                                   program_functions, launch_functions};
    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++) {
        if (PyModule_AddFunctions(module, tables[i]) != 0)
            return -1;
    }
    return PyModule_AddStringConstant(module, "version", shoal_version());
}

/* Python's slots hold functions as void *, which POSIX allows and ISO C does not. */
static PyModuleDef_Slot slots[] = {{Py_mod_exec, __extension__(void *) add_contents}, {0, NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "shoal._native",
                                 .m_slots = slots};

PyMODINIT_FUNC PyInit__native(void);
PyMODINIT_FUNC PyInit__native(void)
{
    return PyModuleDef_Init(&definition);
}
