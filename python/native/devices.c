/* Listing and opening devices. */
#include "native.h"

int parse_device(PyObject *object, void *device)
{
    shoal_device **result = device;
    *result = object == Py_None ? NULL : PyCapsule_GetPointer(object, DEVICE_CAPSULE);
    return object == Py_None || *result != NULL;
}

/* The fields of shoal.Device, in order. */
static PyObject *tuple_of(const shoal_device_info *info)
{
    typedef unsigned long long wide;
    return Py_BuildValue("NNNiiIKKKI(III)(KKK)I", text_of(info->selector), text_of(info->name),
                         text_of(info->driver), (int)info->backend, (int)info->kind, info->cores,
                         (wide)info->memory, (wide)info->max_buffer, (wide)info->max_block_memory,
                         info->max_block_threads, info->max_block[0], info->max_block[1],
                         info->max_block[2], (wide)info->max_grid[0], (wide)info->max_grid[1],
                         (wide)info->max_grid[2], info->features);
}

static PyObject *list_devices(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments))
{
    PyThreadState *state = PyEval_SaveThread();
    const size_t count = shoal_device_count();
    PyEval_RestoreThread(state);

    PyObject *list = PyList_New(0);
    for (size_t i = 0; list != NULL && i < count; i++) {
        if (!append_new(list, tuple_of(shoal_device_at(i))))
            Py_CLEAR(list);
    }
    return list;
}

static void release_device(PyObject *capsule)
{
    shoal_device_release(PyCapsule_GetPointer(capsule, DEVICE_CAPSULE));
}

static PyObject *open_device(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *selector;
    if (!PyArg_ParseTuple(arguments, "s", &selector))
        return NULL;

    shoal_device *device;
    PyThreadState *state = PyEval_SaveThread();
    const shoal_status status = shoal_device_open(selector, &device);
    PyEval_RestoreThread(state);
    if (status != SHOAL_OK)
        return raise_failure(status);
    PyObject *capsule = PyCapsule_New(device, DEVICE_CAPSULE, release_device);
    if (capsule == NULL)
        shoal_device_release(device);
    return capsule;
}

PyMethodDef device_functions[] = {
    {"list_devices", list_devices, METH_NOARGS, NULL},
    {"open_device", open_device, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};
