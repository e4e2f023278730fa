/* Reads a DLPack capsule. It stays unconsumed, so its own destructor frees the tensor. */
#include "module.h"

#include <stdbool.h>

/* The layouts of DLTensor and DLManagedTensorVersioned. The unversioned struct begins with the
 * tensor. */
typedef struct dl_tensor {
    void *data;
    int32_t device_type;
    int32_t device;
    int32_t dimensions;
    uint8_t type_code;
    uint8_t type_bits;
    uint16_t type_lanes;
    const int64_t *shape;
    const int64_t *strides; /* in items; NULL for row-major */
    uint64_t byte_offset;
} dl_tensor;

typedef struct dl_versioned_tensor {
    uint32_t major;
    uint32_t minor;
    void *manager;
    void (*deleter)(void *self);
    uint64_t flags;
    dl_tensor tensor;
} dl_versioned_tensor;

enum { DL_READ_ONLY = 1, DL_COPIED = 2 };

static bool is_row_major(const dl_tensor *tensor)
{
    bool is_dense = true;
    int64_t step = 1;
    for (int32_t i = tensor->dimensions; tensor->strides && i-- > 0;) {
        is_dense &= tensor->shape[i] == 1 || tensor->strides[i] == step;
        step *= tensor->shape[i];
    }
    return is_dense || step == 0;
}

static PyObject *shape_of(const dl_tensor *tensor)
{
    PyObject *shape = PyTuple_New(tensor->dimensions);
    for (int32_t i = 0; shape && i < tensor->dimensions; ++i) {
        PyObject *extent = PyLong_FromLongLong(tensor->shape[i]);
        if (!extent || PyTuple_SetItem(shape, i, extent) != 0)
            Py_CLEAR(shape);
    }
    return shape;
}

static PyObject *describe(const dl_tensor *tensor, uint64_t flags)
{
    const unsigned long long address = (uintptr_t)tensor->data + tensor->byte_offset;
    return Py_BuildValue("K(iii)N(ii)NN", address, tensor->type_code, tensor->type_bits,
                         tensor->type_lanes, shape_of(tensor), tensor->device_type, tensor->device,
                         PyBool_FromLong(is_row_major(tensor)),
                         PyBool_FromLong(!(flags & (DL_READ_ONLY | DL_COPIED))));
}

static PyObject *read_capsule(PyObject *module, PyObject *capsule)
{
    (void)module;
    if (PyCapsule_IsValid(capsule, "dltensor"))
        return describe(PyCapsule_GetPointer(capsule, "dltensor"), 0);
    const dl_versioned_tensor *managed = PyCapsule_GetPointer(capsule, "dltensor_versioned");
    if (!managed)
        return NULL;
    return managed->major == 1 ? describe(&managed->tensor, managed->flags)
                               : PyErr_Format(PyExc_BufferError, "DLPack %u is newer than DLPack 1",
                                              managed->major);
}

PyMethodDef wg_dlpack_functions[] = {{"read_capsule", read_capsule, METH_O, NULL}, {0}};
