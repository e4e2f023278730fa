/* Runs a plan for Python: on the arrays' device, with results and scratch from their library. */
#include "module.h"

#include <string.h>

#include "devices.h"
#include "replays.h"

/* A Place of _libraries.py. */
typedef struct place {
    PyObject *allocator;
    PyObject *address_of;
    PyObject *scratch_order;
    wg_stream stream;
    int waits;
} place;

enum { RESULT, POSITIONS, RUN_LENGTHS, RUN_COUNT, RESULTS };

/* What a call allocates. An order is a tuple of arguments for the allocator, or None. */
typedef struct results {
    PyObject *orders[RESULTS];
    PyObject *arrays; /* a tuple */
} results;

static const char RAISED[] = "Python raised an exception";

/* NULL after an exception. Without an order it returns None, and leaves the address alone. */
static PyObject *allocate(const place *at, PyObject *order, void *address)
{
    if (order == Py_None)
        Py_RETURN_NONE;
    PyObject *array = PyObject_CallObject(at->allocator, order);
    PyObject *number = array ? PyObject_CallFunctionObjArgs(at->address_of, array, NULL) : NULL;
    if (!number || !wg_as_pointer(number, address))
        Py_CLEAR(array);
    Py_XDECREF(number);
    return array;
}

static bool allocate_results(results *r, const place *at, wg_operands *o)
{
    void *const addresses[RESULTS] = {&o->result, &o->positions.items, &o->other.items,
                                      &o->result_count};
    r->arrays = PyTuple_New(RESULTS);
    for (Py_ssize_t i = 0; r->arrays && i < RESULTS; ++i) {
        PyObject *array = allocate(at, r->orders[i], addresses[i]);
        if (!array || PyTuple_SetItem(r->arrays, i, array) != 0)
            Py_CLEAR(r->arrays);
    }
    return r->arrays != NULL;
}

static wg_error await_unlocked(wg_stream stream)
{
    PyThreadState *thread = PyEval_SaveThread();
    const wg_error error = wg_await_stream(stream);
    PyEval_RestoreThread(thread);
    return error;
}

static wg_error run_in_scratch(wg_job *job, const place *at)
{
    wg_workspace needs = {.stream = at->stream};
    wg_error error = job->operation(&job->operands, &needs);
    if (error)
        return error;
    PyObject *order =
        PyObject_CallFunction(at->scratch_order, "K", (unsigned long long)needs.scratch_bytes);
    PyObject *scratch = order ? allocate(at, order, &job->scratch) : NULL;
    Py_XDECREF(order);
    if (!scratch)
        return RAISED;
    error = wg_launch_or_replay(job, at->stream);
    const wg_error of_wait = at->waits ? await_unlocked(at->stream) : NULL;
    /* Its allocator keeps the memory for the work on the stream. */
    Py_DECREF(scratch);
    return error ? error : of_wait;
}

/* The kernel writes the count to the host, which is quicker than a copy after it. */
static wg_error run_and_count(wg_job *job, place at, results *r)
{
    if (wg_is_capturing(at.stream))
        return "unique_consecutive can be captured only with padded=True";
    uint64_t *count = wg_word_of_thread();
    if (!count)
        return "no pinned memory for the count";
    job->operands.result_count = count;
    at.waits = true;
    const wg_error error = run_in_scratch(job, &at);
    if (error)
        return error;
    PyObject *number = PyLong_FromUnsignedLongLong(*count);
    return number && PyTuple_SetItem(r->arrays, RUN_COUNT, number) == 0 ? NULL : RAISED;
}

static wg_error run_on_its_device(wg_job *job, const place *at, results *r)
{
    const int previous = wg_current_device();
    wg_error error = job->device == previous ? NULL : wg_set_device(job->device);
    if (error)
        return error;
    if (!allocate_results(r, at, &job->operands))
        error = RAISED;
    else if (job->operation == wg_find_runs && r->orders[RUN_COUNT] == Py_None)
        error = run_and_count(job, *at, r);
    else if (job->operation)
        error = run_in_scratch(job, at);
    if (job->device != previous)
        wg_set_device(previous);
    return error;
}

static PyObject *run(PyObject *module, PyObject *arguments)
{
    /* In the order of those in _plans.py. */
    static wg_operation *const operations[] = {
        NULL,        wg_sort_rows, wg_topk_of_rows, wg_search_sorted, wg_merge_sorted,
        wg_sum_rows, wg_find_runs};
    (void)module;
    place at = {0};
    results r = {0};
    wg_job job = {0};
    wg_operands *o = &job.operands;
    unsigned int index = 0;
    int is_reversed = 0;
    int is_sorted = 0;
    if (!PyArg_ParseTuple(arguments, "(IiKKOOKiKippKOO)(OOOiO&p)O&O&", &index, &o->type, &o->rows,
                          &o->length, &r.orders[RESULT], &r.orders[POSITIONS], &o->positions.count,
                          &o->positions.type, &o->other.count, &o->other.type, &is_reversed,
                          &is_sorted, &o->k, &r.orders[RUN_LENGTHS], &r.orders[RUN_COUNT],
                          &at.allocator, &at.address_of, &at.scratch_order, &job.device,
                          WG_POINTER(at.stream), &at.waits, WG_POINTER(o->input),
                          WG_POINTER(o->other.items)))
        return NULL;
    if (index >= sizeof operations / sizeof *operations)
        return PyErr_Format(PyExc_ValueError, "there is no operation %u", index);
    job.operation = operations[index];
    o->is_reversed = is_reversed;
    o->is_sorted = is_sorted;
    const wg_error error = run_on_its_device(&job, &at, &r);
    if (!error)
        return r.arrays;
    Py_XDECREF(r.arrays);
    if (error != RAISED)
        PyErr_SetString(strcmp(error, WG_BAD_OFFSETS) == 0 ? PyExc_ValueError : PyExc_RuntimeError,
                        error);
    return NULL;
}

static PyObject *replay_count(PyObject *module, PyObject *nothing)
{
    (void)module;
    (void)nothing;
    return PyLong_FromUnsignedLongLong(wg_replay_count());
}

PyMethodDef wg_kernel_functions[] = {
    {"run", run, METH_VARARGS, NULL}, {"replay_count", replay_count, METH_NOARGS, NULL}, {0}};
