/* Runs an operation for Python: on the arrays' device, in scratch from their library. */
#include "module.h"

#include <string.h>

#include "devices.h"
#include "operations.h"

typedef struct python_workspace {
    wg_workspace workspace;
    PyObject *allocator;
    PyObject *scratch; /* its array and its address */
} python_workspace;

static void *allocate(wg_workspace *self, size_t bytes)
{
    python_workspace *w = (python_workspace *)self;
    w->scratch = PyObject_CallFunction(w->allocator, "K", (unsigned long long)bytes);
    PyObject *address = w->scratch ? PyTuple_GetItem(w->scratch, 1) : NULL;
    return address ? PyLong_AsVoidPtr(address) : NULL;
}

static wg_error run_on(int device, wg_operation *operation, const wg_operands *operands,
                       wg_workspace *workspace, bool waits)
{
    const int previous = wg_current_device();
    wg_error error = device == previous ? NULL : wg_set_device(device);
    if (error)
        return error;
    error = operation(operands, workspace);
    const wg_error of_wait = waits ? wg_await_stream(workspace->stream) : NULL;
    if (device != previous)
        wg_set_device(previous);
    return error ? error : of_wait;
}

static int as_positions(PyObject *tuple, void *target)
{
    wg_positions *positions = target;
    return tuple == Py_None || PyArg_ParseTuple(tuple, "O&iK", WG_POINTER(positions->items),
                                                &positions->type, &positions->count);
}

static PyObject *run(PyObject *module, PyObject *arguments)
{
    /* In the order of Operation in _kernels.py. */
    static wg_operation *const operations[] = {wg_sort_rows,    wg_topk_of_rows, wg_search_sorted,
                                               wg_merge_sorted, wg_sum_rows,     wg_find_runs};
    (void)module;
    python_workspace w = {.workspace.allocate = allocate};
    wg_operands o = {0};
    unsigned int index = 0;
    int device = 0;
    int waits = 0;
    int is_reversed = 0;
    int is_sorted = 0;
    if (!PyArg_ParseTuple(arguments, "(OiO&p)IiO&KKO&|O&O&ppKO&", &w.allocator, &device,
                          WG_POINTER(w.workspace.stream), &waits, &index, &o.type,
                          WG_POINTER(o.input), &o.rows, &o.length, WG_POINTER(o.result),
                          as_positions, &o.positions, as_positions, &o.other, &is_reversed,
                          &is_sorted, &o.k, WG_POINTER(o.result_count)))
        return NULL;
    if (index >= sizeof operations / sizeof *operations)
        return PyErr_Format(PyExc_ValueError, "there is no operation %u", index);
    o.is_reversed = is_reversed;
    o.is_sorted = is_sorted;
    const wg_error error = run_on(device, operations[index], &o, &w.workspace, waits);
    Py_XDECREF(w.scratch);
    if (!error)
        Py_RETURN_NONE;
    if (!PyErr_Occurred())
        PyErr_SetString(strcmp(error, WG_BAD_OFFSETS) == 0 ? PyExc_ValueError : PyExc_RuntimeError,
                        error);
    return NULL;
}

PyMethodDef wg_kernel_functions[] = {{"run", run, METH_VARARGS, NULL}, {0}};
