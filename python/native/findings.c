/* The checker's findings, as tuples. */
#include "native.h"

static PyObject *list_parties(const shoal_finding *finding)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list != NULL && i < finding->party_count; i++) {
        const shoal_party *party = finding->parties[i];
        const uint32_t *block = party->block, *thread = party->thread;
        if (!append_new(list, Py_BuildValue("NNI(III)(III)", text_of(party->action),
                                            text_of(party->file), party->line, block[0], block[1],
                                            block[2], thread[0], thread[1], thread[2])))
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *list_ranges(const shoal_finding *finding)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list != NULL && i < finding->range_count; i++) {
        const shoal_range range = finding->ranges[i];
        if (!append_new(list,
                        Py_BuildValue("nn", (Py_ssize_t)range.offset, (Py_ssize_t)range.length)))
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *tuple_of(const shoal_finding *finding)
{
    const uint32_t *block = finding->block_size;
    return Py_BuildValue("sNNNI(III)NNNNLKNN", shoal_finding_kind_name(finding->kind),
                         PyBool_FromLong(finding->is_fault), text_of(finding->kernel),
                         text_of(finding->file), finding->line, block[0], block[1], block[2],
                         text_of(finding->message), text_of(finding->hint), text_of(finding->text),
                         text_of(finding->name), (long long)finding->index,
                         (unsigned long long)finding->count, list_parties(finding),
                         list_ranges(finding));
}

PyObject *list_findings(const shoal_findings *findings)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list != NULL && i < shoal_findings_count(findings); i++) {
        if (!append_new(list, tuple_of(shoal_findings_at(findings, i))))
            Py_CLEAR(list);
    }
    return list;
}
