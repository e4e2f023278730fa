#include "module.h"

#include <warpgauge/backend.h>
#include <warpgauge/version.h>

#include "devices.h"

static PyObject *current_device(PyObject *module, PyObject *nothing)
{
    (void)module;
    (void)nothing;
    return PyLong_FromLong(wg_current_device());
}

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    static PyMethodDef functions[] = {{"current_device", current_device, METH_NOARGS, NULL}, {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "warpgauge._native",
                                     .m_size = -1, .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddFunctions(module, wg_kernel_functions) ||
                   PyModule_AddFunctions(module, wg_dlpack_functions) ||
                   PyModule_AddFunctions(module, wg_harness_functions) ||
                   PyModule_AddStringConstant(module, "BACKEND", wg_linked_backend()->name) ||
                   PyModule_AddStringConstant(module, "VERSION", WG_VERSION)))
        Py_CLEAR(module);
    return module;
}
