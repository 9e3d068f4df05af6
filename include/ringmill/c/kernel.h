/* The C API: users' kernels. */
#ifndef RINGMILL_C_KERNEL_H
#define RINGMILL_C_KERNEL_H

#include "ringmill/c/runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A user's compute kernel, compiled for one device. */
typedef struct ringmill_kernel ringmill_kernel;

/** The language of a kernel's source: Metal, CUDA C++ or OpenCL C. */
typedef enum ringmill_language { RINGMILL_METAL, RINGMILL_CUDA, RINGMILL_OPENCL } ringmill_language;

/** How a kernel's source is compiled. Each list ends with a null pointer. */
typedef struct ringmill_kernel_options {
    size_t size;
    uint64_t language;                  /**< A ringmill_language. */
    const char* file;                   /**< The source's file, for error messages and quoted includes. */
    const char* const* include_folders; /**< The folders in which included files are looked for. */
    const char* const* defines;         /**< Macros, each as "NAME=TEXT". */
    const char* const* constants;       /**< Metal's function constants, each as "NAME=NUMBER". */
    const char* const* fields;          /**< Fields to offer as `<ringmill/NAME.h>`, each as "NAME=PRIME". */
    const char* const* linked_files;    /**< Files that define functions which the source only declares. */
} ringmill_kernel_options;

/** The threads that run a kernel, and how they are grouped. */
typedef struct ringmill_grid {
    size_t size;
    size_t threads[3]; /**< The number of threads in each dimension. The last two may be 0 for 1. */
    size_t group[3];   /**< The size of a threadgroup. The default has up to 256 threads. */
    /** The size in bytes of each threadgroup argument, in the order of their slots. */
    const size_t* threadgroup_bytes;
    size_t threadgroup_count; /**< The number of entries in `threadgroup_bytes`. */
} ringmill_grid;

/** A texture, a sampler or an argument buffer, which keeps its buffers alive. */
typedef struct ringmill_resource ringmill_resource;

/**
 * An argument of a kernel: a buffer, or else a value, which is copied. ringmill_resource_argument gives one for a
 * resource. It has no `size` field, since it stands in arrays.
 */
typedef struct ringmill_argument {
    const ringmill_buffer* buffer;
    const void* value;
    size_t value_bytes;
} ringmill_argument;

/** What a sampler gives for a coordinate outside the texture. The names are Metal's. */
typedef enum ringmill_address {
    RINGMILL_CLAMP_TO_EDGE,
    RINGMILL_CLAMP_TO_ZERO,
    RINGMILL_CLAMP_TO_BORDER,
    RINGMILL_REPEAT,
    RINGMILL_MIRRORED_REPEAT,
    RINGMILL_MIRROR_CLAMP_TO_EDGE
} ringmill_address;

/** How a kernel samples a texture. */
typedef struct ringmill_sampler_options {
    size_t size;
    uint64_t linear;     /**< Nonzero to filter linearly, and not take the nearest pixel. */
    uint64_t address[3]; /**< A ringmill_address for each dimension. */
    uint64_t in_pixels;  /**< Nonzero if coordinates count pixels, and do not run from 0 to 1. */
    uint64_t border;     /**< 0 for transparent black, 1 for opaque black and 2 for opaque white. */
} ringmill_sampler_options;

/** A buffer seen as a texture. `format` is Metal's name, such as "rgba8unorm". The height and the depth may be 0 for 1.
 */
RINGMILL_API ringmill_status ringmill_texture_new(const ringmill_buffer* pixels, const char* format, size_t width,
                                                  size_t height, size_t depth, ringmill_resource** texture);

/** A sampler. Null options give Metal's defaults. */
RINGMILL_API ringmill_status ringmill_sampler_new(const ringmill_sampler_options* options, ringmill_resource** sampler);

/** The members of a struct, or the first elements of an array, that holds pointers, textures or samplers. */
RINGMILL_API ringmill_status ringmill_argument_list_new(const ringmill_argument* parts, size_t count,
                                                        ringmill_resource** list);

/** The argument that passes a resource. A null resource gives a null pointer or a null texture. */
RINGMILL_API ringmill_argument ringmill_resource_argument(const ringmill_resource* resource);

/** Compiles the kernel called `name` in a source, for the stream's device. */
RINGMILL_API ringmill_status ringmill_kernel_new(const ringmill_stream* stream, const char* source, const char* name,
                                                 const ringmill_kernel_options* options, ringmill_kernel** kernel);

/** Queues a run of a kernel, with its arguments in the order of their slots: buffers, textures, samplers. */
RINGMILL_API ringmill_status ringmill_kernel_launch(const ringmill_kernel* kernel, const ringmill_stream* stream,
                                                    const ringmill_grid* grid, const ringmill_argument* arguments,
                                                    size_t count);

#ifdef __cplusplus
}
#endif

#endif
