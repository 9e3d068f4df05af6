# The loader is found at run time.
find_path(RINGMILL_OPENCL_INCLUDE CL/cl.h REQUIRED)
target_include_directories(ringmill_core SYSTEM PRIVATE ${RINGMILL_OPENCL_INCLUDE})
