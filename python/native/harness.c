/* Hands Python's benchmarks to wg_main, and lets their cases call bench.h.
 *
 * _case.py reports a user's exceptions itself. One that gets here, such as KeyboardInterrupt, stays
 * pending: it ends the run, no more Python is called, and `main` raises it. */
#include "module.h"

#include <string.h>

#include <warpgauge/bench.h>

#include "devices.h"
#include "replays.h"

enum { MAX_AXES = 32, MAX_IMPLS = 32 };

static const char CASE_CAPSULE[] = "wg_case";
static const wg_axis DISTRIBUTION = WG_DISTRIBUTION_AXIS;

/* The texts belong to the tuples that `main` was given. */
typedef struct declared {
    wg_axis axes[MAX_AXES + 1];
    wg_impl rows[MAX_IMPLS + 1];
    PyObject *make_case;
} declared;

typedef struct case_args {
    wg_case *c;
    PyObject *object;
} case_args;

static void stop_if_raised(wg_case *c)
{
    if (PyErr_Occurred())
        wg_device_ok(c, "Python stopped the run");
}

static PyObject *value_on(wg_case *c, const wg_axis *axis)
{
    switch (axis->kind) {
    case WG_AXIS_TYPE:
        return PyLong_FromLong(wg_axis_type(c, axis->name));
    case WG_AXIS_FLOAT:
        return PyFloat_FromDouble(wg_axis_float(c, axis->name));
    case WG_AXIS_STRING:
        return PyUnicode_FromString(wg_axis_string(c, axis->name));
    case WG_AXIS_COUNT:
    case WG_AXIS_SIZE:
        return PyLong_FromUnsignedLongLong(wg_axis_count(c, axis->name));
    default: /* only the generator reads it */
        Py_RETURN_NONE;
    }
}

static PyObject *values_of(wg_case *c, const wg_axis *axes)
{
    PyObject *values = PyDict_New();
    for (const wg_axis *axis = axes; values && axis->name; ++axis) {
        PyObject *value = value_on(c, axis);
        if (!value || (value != Py_None && PyDict_SetItemString(values, axis->name, value) != 0))
            Py_CLEAR(values);
        Py_XDECREF(value);
    }
    return values;
}

static void setup(wg_case *c, void *target)
{
    const declared *benchmark = wg_case_context(c);
    case_args *args = target;
    args->c = c;
    /* While cases are planned there is no device, and so no memory. */
    const bool is_live = wg_temporary(c, 1) != NULL;
    if (!PyErr_Occurred())
        args->object = PyObject_CallFunction(
            benchmark->make_case, "NNNN", PyCapsule_New(c, CASE_CAPSULE, NULL),
            values_of(c, benchmark->axes), PyLong_FromVoidPtr(wg_case_stream(c)),
            PyBool_FromLong(is_live));
    stop_if_raised(c);
}

static wg_error launch(const wg_call *call)
{
    const case_args *args = call->args;
    if (!PyErr_Occurred())
        Py_DecRef(PyObject_CallMethod(args->object, "launch", "sN", call->policy,
                                      PyBool_FromLong(wg_is_capturing(call->stream))));
    stop_if_raised(args->c);
    return NULL;
}

static void check(wg_case *c, const void *args)
{
    if (!PyErr_Occurred())
        Py_DecRef(PyObject_CallMethod(((const case_args *)args)->object, "check", NULL));
    stop_if_raised(c);
}

static void teardown(void *args)
{
    Py_XDECREF(((case_args *)args)->object);
}

static bool read_axis(PyObject *tuple, wg_axis *axis)
{
    static const char *const types[] = {WG_INTEGER_WORDS, "float",    "double",
                                        "half",           "bfloat16", NULL};
    if (!PyArg_ParseTuple(tuple, "sis", &axis->name, &axis->kind, &axis->defaults))
        return false;
    axis->choices = axis->kind == WG_AXIS_TYPE           ? types
                    : axis->kind == WG_AXIS_QUIET_CHOICE ? DISTRIBUTION.choices
                                                         : NULL;
    return true;
}

static bool read_benchmark(PyObject *tuple, declared *own, wg_benchmark *benchmark)
{
    PyObject *axes = NULL;
    PyObject *impls = NULL;
    *benchmark = (wg_benchmark){.axes = own->axes,
                                .args_bytes = sizeof(case_args),
                                .setup = setup,
                                .check = check,
                                .teardown = teardown,
                                .rows = own->rows,
                                .context = own};
    if (!PyArg_ParseTuple(tuple, "sO!O!O", &benchmark->algo, &PyTuple_Type, &axes, &PyTuple_Type,
                          &impls, &own->make_case))
        return false;
    if (PyTuple_Size(axes) > MAX_AXES || PyTuple_Size(impls) > MAX_IMPLS) {
        PyErr_Format(PyExc_ValueError, "%s has too many axes or rivals", benchmark->algo);
        return false;
    }
    for (Py_ssize_t i = 0; i < PyTuple_Size(axes); ++i)
        if (!read_axis(PyTuple_GetItem(axes, i), &own->axes[i]))
            return false;
    for (Py_ssize_t i = 0; i < PyTuple_Size(impls); ++i) {
        wg_impl *row = &own->rows[i];
        if (!PyArg_Parse(PyTuple_GetItem(impls, i), "s", &row->name))
            return false;
        row->policy = row->name;
        row->launch = launch;
        row->role = i == 0 ? WG_ROLE_NATIVE : WG_ROLE_BASELINE;
    }
    return true;
}

static PyObject *run_main(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *words = NULL;
    PyObject *tuples = NULL;
    if (!PyArg_ParseTuple(arguments, "O!O!", &PyTuple_Type, &words, &PyTuple_Type, &tuples))
        return NULL;
    const size_t argc = (size_t)PyTuple_Size(words);
    const size_t count = (size_t)PyTuple_Size(tuples);
    char **argv = PyMem_Calloc(argc + 1, sizeof *argv);
    declared *owned = PyMem_Calloc(count, sizeof *owned);
    wg_benchmark *benchmarks = PyMem_Calloc(count, sizeof *benchmarks);
    bool ok = (argv && owned && benchmarks) || PyErr_NoMemory();
    for (size_t i = 0; ok && i < argc; ++i)
        ok = PyArg_Parse(PyTuple_GetItem(words, (Py_ssize_t)i), "y", &argv[i]);
    for (size_t i = 0; ok && i < count; ++i)
        ok = read_benchmark(PyTuple_GetItem(tuples, (Py_ssize_t)i), &owned[i], &benchmarks[i]);
    wg_pause_replays(true);
    const int status = ok ? wg_main_with_benchmarks(benchmarks, count, (int)argc, argv) : 0;
    wg_pause_replays(false);
    PyMem_Free(argv);
    PyMem_Free(owned);
    PyMem_Free(benchmarks);
    return PyErr_Occurred() ? NULL : PyLong_FromLong(status);
}

static int as_case(PyObject *capsule, void *target)
{
    *(wg_case **)target = PyCapsule_GetPointer(capsule, CASE_CAPSULE);
    return *(wg_case **)target != NULL;
}

static PyObject *add_input(PyObject *module, PyObject *arguments)
{
    (void)module;
    wg_case *c = NULL;
    const char *name = NULL;
    wg_type type = WG_NO_TYPE;
    unsigned long long count = 0;
    int is_sorted = 0;
    wg_data data = {.min = NAN};
    if (!PyArg_ParseTuple(arguments, "O&siKp|dd", as_case, &c, &name, &type, &count, &is_sorted,
                          &data.min, &data.max))
        return NULL;
    data.sorted = is_sorted;
    data.has_range = !isnan(data.min);
    wg_check_second_input(c);
    return PyLong_FromVoidPtr((void *)wg_input(c, name, type, count, data));
}

static PyObject *add_output(PyObject *module, PyObject *arguments)
{
    (void)module;
    wg_case *c = NULL;
    const char *name = NULL;
    wg_type type = WG_NO_TYPE;
    unsigned long long count = 0;
    if (!PyArg_ParseTuple(arguments, "O&siK", as_case, &c, &name, &type, &count))
        return NULL;
    return PyLong_FromVoidPtr(wg_output(c, name, type, count));
}

static PyObject *set_work(PyObject *module, PyObject *arguments)
{
    (void)module;
    wg_case *c = NULL;
    const char *name = NULL;
    double amount = 0;
    if (!PyArg_ParseTuple(arguments, "O&sd", as_case, &c, &name, &amount))
        return NULL;
    if (!(amount >= 0 && amount < (double)INT64_MAX))
        return PyErr_Format(PyExc_ValueError, "the amount of %s is not from 0 to 2^63", name);
    if (strcmp(name, "items") == 0)
        wg_set_items(c, (uint64_t)amount);
    else if (strcmp(name, "bytes") == 0)
        wg_set_bytes(c, (uint64_t)amount);
    else
        wg_set_rate(c, name, amount);
    Py_RETURN_NONE;
}

static PyObject *mark_case(PyObject *module, PyObject *arguments)
{
    (void)module;
    wg_case *c = NULL;
    const char *mark = NULL;
    const char *reason = "";
    if (!PyArg_ParseTuple(arguments, "O&s|s", as_case, &c, &mark, &reason))
        return NULL;
    if (strcmp(mark, "unchecked") == 0)
        wg_leave_unchecked(c);
    else if (strcmp(mark, "unheld") == 0)
        wg_leave_stream_unheld(c);
    else if (strcmp(mark, "skipped") == 0)
        wg_skip(c, "%s", reason);
    else if (strcmp(mark, "refused") == 0)
        wg_refuse(c, "%s", reason);
    else
        wg_fail(c, "%s", reason);
    Py_RETURN_NONE;
}

PyMethodDef wg_harness_functions[] = {
    {"main", run_main, METH_VARARGS, NULL},         {"add_input", add_input, METH_VARARGS, NULL},
    {"add_output", add_output, METH_VARARGS, NULL}, {"set_work", set_work, METH_VARARGS, NULL},
    {"mark_case", mark_case, METH_VARARGS, NULL},   {0}};
