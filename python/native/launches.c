/* Launching or checking a kernel. Each call has a queue of its own, and waits for it. */
#include "native.h"

typedef struct launch_request {
    shoal_device *device;
    shoal_program *program;
    const char *kernel;
    shoal_launch_size size;
    shoal_argument arguments; /* as the members of one */
    shoal_check_options check;
} launch_request;

static bool convert(PyObject *value, PyObject *keep, shoal_argument *result);

static bool convert_list(PyObject *list, PyObject *keep, shoal_argument *result)
{
    const size_t count = (size_t)PyList_Size(list);
    shoal_argument *members = allocate_kept(keep, count * sizeof *members);
    bool is_converted = members != NULL;
    for (size_t i = 0; i < count && is_converted; i++)
        is_converted = convert(PyList_GetItem(list, (Py_ssize_t)i), keep, &members[i]);
    *result = shoal_members_argument(members, count);
    return is_converted;
}

static shoal_argument integer_argument(PyObject *value)
{
    int overflow;
    const long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
    return overflow == 0 ? shoal_signed_argument(number)
                         : shoal_unsigned_argument(PyLong_AsUnsignedLongLong(value));
}

static bool convert(PyObject *value, PyObject *keep, shoal_argument *result)
{
    if (PyList_Check(value))
        return convert_list(value, keep, result);
    if (PyLong_Check(value))
        *result = integer_argument(value);
    else if (PyFloat_Check(value))
        *result = shoal_real_argument(PyFloat_AsDouble(value));
    else if (PyBytes_Check(value))
        *result = shoal_bytes_argument(PyBytes_AsString(value), (size_t)PyBytes_Size(value));
    else
        *result = shoal_buffer_argument(
            value == Py_None ? NULL : PyCapsule_GetPointer(value, BUFFER_CAPSULE));
    return !PyErr_Occurred();
}

/* For "O&": the tuple (grid, block, shared bytes, items). */
static int parse_size(PyObject *tuple, void *result)
{
    shoal_launch_size *size = result;
    unsigned long long items = 0;
    const int is_parsed = PyArg_ParseTuple(tuple, "(III)(III)IK", &size->grid[0], &size->grid[1],
                                           &size->grid[2], &size->block[0], &size->block[1],
                                           &size->block[2], &size->shared_bytes, &items);
    size->items = items;
    return is_parsed;
}

/* Checks if `findings` is not NULL. */
static shoal_status run_and_wait(const launch_request *asked, shoal_findings **findings)
{
    const shoal_argument *arguments = asked->arguments.as.members;
    const size_t count = (size_t)asked->arguments.offset;
    PyThreadState *state = PyEval_SaveThread();
    shoal_queue *queue;
    shoal_status status = shoal_queue_create(asked->device, &queue);
    if (status == SHOAL_OK && findings != NULL)
        status = shoal_check_launch(queue, asked->program, asked->kernel, &asked->size, arguments,
                                    count, &asked->check, findings);
    else if (status == SHOAL_OK)
        status = shoal_launch(queue, asked->program, asked->kernel, &asked->size, arguments, count);
    if (status == SHOAL_OK)
        status = shoal_queue_wait(queue);
    shoal_queue_release(queue);
    PyEval_RestoreThread(state);
    return status;
}

static PyObject *check(const launch_request *asked)
{
    shoal_findings *findings = NULL;
    const shoal_status status = run_and_wait(asked, &findings);
    PyObject *list = status == SHOAL_OK ? list_findings(findings) : raise_failure(status);
    shoal_findings_release(findings);
    return list;
}

/* With a list of outputs it checks, and returns the findings. */
static PyObject *launch(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    launch_request asked = {.size = SHOAL_LAUNCH_SIZE_INIT, .check = SHOAL_CHECK_OPTIONS_INIT};
    PyObject *values, *outputs = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O&sO&O!|Od", parse_device, &asked.device, parse_program,
                          &asked.program, &asked.kernel, parse_size, &asked.size, &PyList_Type,
                          &values, &outputs, &asked.check.time_limit))
        return NULL;

    PyObject *keep = PyList_New(0), *result = NULL;
    if (keep != NULL && convert_list(values, keep, &asked.arguments)) {
        if (outputs == NULL)
            result = none_or_failure(run_and_wait(&asked, NULL));
        else if ((asked.check.outputs = strings_of(outputs, keep)) != NULL)
            result = check(&asked);
    }
    Py_XDECREF(keep);
    return result;
}

PyMethodDef launch_functions[] = {
    {"launch", launch, METH_VARARGS, NULL},
    {"check", launch, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
