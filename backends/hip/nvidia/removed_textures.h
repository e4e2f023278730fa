/* HIP 5's headers wrap texture functions that CUDA 12 removed. Nothing here calls the wrappers, so
 * declarations are enough. */
#ifndef WG_REMOVED_TEXTURES_H
#define WG_REMOVED_TEXTURES_H

#include <cuda_runtime_api.h>

struct textureReference;

#ifdef __cplusplus
template <class T, int DIMENSIONS, cudaTextureReadMode MODE>
struct texture;

cudaError_t cudaUnbindTexture(...);
cudaError_t cudaBindTextureToArray(...);
#endif

cudaError_t cudaBindTexture(size_t *offset, ...);
cudaError_t cudaBindTexture2D(size_t *offset, ...);
cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, ...);

#endif
