/* The parts of warpgauge._native. _native.pyi has their signatures. */
#ifndef WG_PYTHON_MODULE_H
#define WG_PYTHON_MODULE_H

/* One build serves every CPython from 3.9. */
#define Py_LIMITED_API 0x03090000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

extern PyMethodDef wg_kernel_functions[];
extern PyMethodDef wg_dlpack_functions[];
extern PyMethodDef wg_harness_functions[];

/* For the format "O&": an int to a pointer. */
static inline int wg_as_pointer(PyObject *number, void *pointer)
{
    *(void **)pointer = PyLong_AsVoidPtr(number);
    return *(void **)pointer || !PyErr_Occurred();
}

#define WG_POINTER(field) wg_as_pointer, &(field)

#endif
