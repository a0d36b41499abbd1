/* Launching or checking a kernel. Each call has a queue of its own, and waits for it. */
#include "native.h"

typedef struct launch_request {
    shoal_device *device;
    shoal_program *program;
    const char *kernel;
    shoal_launch_size size;
    const shoal_argument *arguments;
    size_t argument_count;
    PyObject *keep; /* a list that owns the arguments' memory */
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

/* From the tuple (device, program, kernel, size, arguments). Release asked->keep, whatever the
 * result. */
static bool read_request(PyObject *tuple, launch_request *asked)
{
    *asked = (launch_request){.size = SHOAL_LAUNCH_SIZE_INIT, .keep = PyList_New(0)};
    PyObject *values;
    shoal_argument all;
    if (asked->keep == NULL ||
        !PyArg_ParseTuple(tuple, "O&O&sO&O!", parse_device, &asked->device, parse_program,
                          &asked->program, &asked->kernel, parse_size, &asked->size, &PyList_Type,
                          &values) ||
        !convert_list(values, asked->keep, &all))
        return false;
    asked->arguments = all.as.members;
    asked->argument_count = (size_t)all.offset;
    return true;
}

/* Waits for the queue unless `status` is a failure, and releases it. */
static shoal_status finish(shoal_queue *queue, shoal_status status)
{
    if (status == SHOAL_OK)
        status = shoal_queue_wait(queue);
    shoal_queue_release(queue);
    return status;
}

static PyObject *run_plainly(const launch_request *asked)
{
    PyThreadState *state = PyEval_SaveThread();
    shoal_queue *queue;
    shoal_status status = shoal_queue_create(asked->device, &queue);
    if (status == SHOAL_OK)
        status = shoal_launch(queue, asked->program, asked->kernel, &asked->size, asked->arguments,
                              asked->argument_count);
    status = finish(queue, status);
    PyEval_RestoreThread(state);
    return none_or_failure(status);
}

static PyObject *run_checked(const launch_request *asked, const shoal_check_options *options)
{
    PyThreadState *state = PyEval_SaveThread();
    shoal_queue *queue;
    shoal_findings *findings = NULL;
    shoal_status status = shoal_queue_create(asked->device, &queue);
    if (status == SHOAL_OK)
        status = shoal_check_launch(queue, asked->program, asked->kernel, &asked->size,
                                    asked->arguments, asked->argument_count, options, &findings);
    status = finish(queue, status);
    PyEval_RestoreThread(state);
    PyObject *list = status == SHOAL_OK ? list_findings(findings) : raise_failure(status);
    shoal_findings_release(findings);
    return list;
}

static PyObject *launch(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *request;
    if (!PyArg_ParseTuple(arguments, "O!", &PyTuple_Type, &request))
        return NULL;

    launch_request asked;
    PyObject *result = read_request(request, &asked) ? run_plainly(&asked) : NULL;
    Py_XDECREF(asked.keep);
    return result;
}

static PyObject *check(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *request, *outputs;
    shoal_check_options options = SHOAL_CHECK_OPTIONS_INIT;
    if (!PyArg_ParseTuple(arguments, "O!Od", &PyTuple_Type, &request, &outputs,
                          &options.time_limit))
        return NULL;

    launch_request asked;
    if (read_request(request, &asked))
        options.outputs = strings_of(outputs, asked.keep);
    PyObject *result = options.outputs != NULL ? run_checked(&asked, &options) : NULL;
    Py_XDECREF(asked.keep);
    return result;
}

PyMethodDef launch_functions[] = {
    {"launch", launch, METH_VARARGS, NULL},
    {"check", check, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
