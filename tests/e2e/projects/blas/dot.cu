#include <Python.h>
#include <cublas_v2.h>

__global__ void count_up(double* values, int count) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < count) {
    values[i] = i + 1;
  }
}

static PyObject* sum_of_squares(PyObject*, PyObject* argument) {
  const auto count = static_cast<int>(PyLong_AsLong(argument));
  double* values = nullptr;
  cublasHandle_t handle = nullptr;
  if (cudaMalloc(&values, count * sizeof(double)) != cudaSuccess || cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) {
    return PyErr_Format(PyExc_RuntimeError, "no GPU");
  }
  count_up<<<count / 128 + 1, 128>>>(values, count);
  double sum = 0;
  cublasDdot(handle, count, values, 1, values, 1, &sum);
  cublasDestroy(handle);
  cudaFree(values);
  return PyFloat_FromDouble(sum);
}

static PyMethodDef methods[] = {{"sum_of_squares", sum_of_squares, METH_O, nullptr}, {}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_C", nullptr, -1, methods};

PyMODINIT_FUNC PyInit__C() { return PyModule_Create(&definition); }
