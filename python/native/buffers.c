/* Making buffers, and copying between them and arrays. */
#include "native.h"

static void release_buffer(PyObject *capsule)
{
    shoal_buffer_release(PyCapsule_GetPointer(capsule, BUFFER_CAPSULE));
}

static PyObject *capsule_of(shoal_status status, shoal_buffer *buffer)
{
    if (status != SHOAL_OK)
        return raise_failure(status);
    PyObject *capsule = PyCapsule_New(buffer, BUFFER_CAPSULE, release_buffer);
    if (capsule == NULL)
        shoal_buffer_release(buffer);
    return capsule;
}

static PyObject *create_buffer(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    shoal_device *device;
    Py_buffer initial;
    if (!PyArg_ParseTuple(arguments, "O&y*", parse_device, &device, &initial))
        return NULL;

    shoal_buffer *buffer;
    PyThreadState *state = PyEval_SaveThread();
    const shoal_status status =
        shoal_buffer_create(device, (size_t)initial.len, SHOAL_MEMORY_DEVICE, initial.buf, &buffer);
    PyEval_RestoreThread(state);
    PyBuffer_Release(&initial);
    return capsule_of(status, buffer);
}

static PyObject *find_variable(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    shoal_program *program;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "O&s", parse_program, &program, &name))
        return NULL;
    shoal_buffer *buffer;
    const shoal_status status = shoal_program_variable(program, name, &buffer);
    return capsule_of(status, buffer);
}

static PyObject *buffer_size(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    const shoal_buffer *buffer = PyCapsule_GetPointer(capsule, BUFFER_CAPSULE);
    return buffer == NULL ? NULL : PyLong_FromSize_t(shoal_buffer_size(buffer));
}

static shoal_status copy_and_wait(shoal_device *device, shoal_buffer *buffer, const Py_buffer *host,
                                  bool is_read)
{
    shoal_queue *queue;
    shoal_status status = shoal_queue_create(device, &queue);
    if (status == SHOAL_OK)
        status = is_read ? shoal_buffer_read(queue, buffer, 0, host->buf, (size_t)host->len)
                         : shoal_buffer_write(queue, buffer, 0, host->buf, (size_t)host->len);
    if (status == SHOAL_OK)
        status = shoal_queue_wait(queue);
    shoal_queue_release(queue);
    return status;
}

static PyObject *copy(PyObject *arguments, bool is_read)
{
    shoal_device *device;
    PyObject *capsule;
    Py_buffer host;
    if (!PyArg_ParseTuple(arguments, is_read ? "O&Ow*" : "O&Oy*", parse_device, &device, &capsule,
                          &host))
        return NULL;

    PyObject *result = NULL;
    shoal_buffer *buffer = PyCapsule_GetPointer(capsule, BUFFER_CAPSULE);
    if (buffer != NULL) {
        PyThreadState *state = PyEval_SaveThread();
        const shoal_status status = copy_and_wait(device, buffer, &host, is_read);
        PyEval_RestoreThread(state);
        result = none_or_failure(status);
    }
    PyBuffer_Release(&host);
    return result;
}

static PyObject *read_buffer(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    return copy(arguments, true);
}

static PyObject *write_buffer(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    return copy(arguments, false);
}

PyMethodDef buffer_functions[] = {
    {"create_buffer", create_buffer, METH_VARARGS, NULL},
    {"find_variable", find_variable, METH_VARARGS, NULL},
    {"buffer_size", buffer_size, METH_O, NULL},
    {"read_buffer", read_buffer, METH_VARARGS, NULL},
    {"write_buffer", write_buffer, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
