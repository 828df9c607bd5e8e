// The host's preprocessor holds some 300 MB of tokens for half a second, and then drops them.
#define SIX(x) x x x x x x
#define EIGHT(x) x x x x x x x x
#define DROP(x)
#define EXPAND_AND_DROP(x) DROP(x)
#ifndef __CUDA_ARCH__
EXPAND_AND_DROP(SIX(EIGHT(EIGHT(EIGHT(EIGHT(EIGHT(EIGHT(0))))))))
#endif

template <int Value>
__global__ void fill(int* cell) {
  *cell = Value;
}

template __global__ void fill<NUMBER>(int*);
