/* Building programs, and describing their kernels and variables. */
#include "native.h"

int parse_program(PyObject *object, void *program)
{
    shoal_program **result = program;
    *result = PyCapsule_GetPointer(object, PROGRAM_CAPSULE);
    return *result != NULL;
}

static void release_program(PyObject *capsule)
{
    shoal_program_release(PyCapsule_GetPointer(capsule, PROGRAM_CAPSULE));
}

/* With no source, the options name the file to read. */
static PyObject *build_with(shoal_device *device, const char *source,
                            const shoal_build_options *options)
{
    shoal_program *program;
    PyThreadState *state = PyEval_SaveThread();
    const shoal_status status =
        source != NULL ? shoal_program_build(device, source, options, &program)
                       : shoal_program_build_file(device, options->file_name, options, &program);
    PyEval_RestoreThread(state);
    if (status != SHOAL_OK)
        return raise_failure(status);
    PyObject *capsule = PyCapsule_New(program, PROGRAM_CAPSULE, release_program);
    if (capsule == NULL)
        shoal_program_release(program);
    return capsule;
}

/* For "O&": bytes, or None for NULL. */
static int parse_optional_bytes(PyObject *object, void *text)
{
    *(const char **)text = NULL;
    return object == Py_None || PyArg_Parse(object, "y", text);
}

static PyObject *build(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    shoal_device *device;
    const char *source;
    shoal_build_options options = SHOAL_BUILD_OPTIONS_INIT;
    PyObject *definitions, *folders, *flags, *kernels;
    if (!PyArg_ParseTuple(arguments, "O&zO&IO&OOOO", parse_device, &device, &source,
                          parse_optional_bytes, &options.file_name, &options.flags,
                          parse_optional_bytes, &options.compiler, &definitions, &folders, &flags,
                          &kernels))
        return NULL;

    PyObject *keep = PyList_New(0), *capsule = NULL;
    if (keep != NULL && (options.definitions = strings_of(definitions, keep)) != NULL &&
        (options.include_folders = strings_of(folders, keep)) != NULL &&
        (options.compiler_flags = strings_of(flags, keep)) != NULL &&
        (kernels == Py_None || (options.kernels = strings_of(kernels, keep)) != NULL))
        capsule = build_with(device, source, &options);
    Py_XDECREF(keep);
    return capsule;
}

static PyObject *list_parameters(const shoal_parameter_info *const *parameters, size_t count);

static PyObject *tuple_of(const shoal_parameter_info *info)
{
    return Py_BuildValue("NNiInN", text_of(info->name), text_of(info->spelling), (int)info->type,
                         info->flags, (Py_ssize_t)info->count,
                         list_parameters(info->members, info->member_count));
}

static PyObject *list_parameters(const shoal_parameter_info *const *parameters, size_t count)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list != NULL && i < count; i++) {
        if (!append_new(list, tuple_of(parameters[i])))
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *list_kernels(const shoal_program *program)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list != NULL && i < shoal_program_kernel_count(program); i++) {
        const shoal_kernel_info *info = shoal_program_kernel_at(program, i);
        PyObject *parameters = list_parameters(info->parameters, info->parameter_count);
        if (!append_new(list, Py_BuildValue("NN", text_of(info->name), parameters)))
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *list_variables(const shoal_program *program)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list != NULL && i < shoal_program_variable_count(program); i++) {
        if (!append_new(list, tuple_of(shoal_program_variable_at(program, i))))
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *describe(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    shoal_program *program;
    if (!parse_program(capsule, &program))
        return NULL;
    return Py_BuildValue("NNN", text_of(shoal_program_warnings(program)), list_kernels(program),
                         list_variables(program));
}

PyMethodDef program_functions[] = {
    {"build", build, METH_VARARGS, NULL},
    {"describe", describe, METH_O, NULL},
    {NULL, NULL, 0, NULL},
};
