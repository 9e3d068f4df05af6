# Only cuda.h and nvrtc.h are needed to build: the driver and NVRTC are loaded at run time.
# They come from a toolkit, or from NVIDIA's Python packages, which scripts/setup unpacks into the build folder
# and a wheel's build has on its prefix path.
option(RINGMILL_CUDA "Build the CUDA back end, if the toolkit's headers are found" ON)
set(is_absent ON)
if(RINGMILL_CUDA)
    set(patterns ${PROJECT_BINARY_DIR}/cuda ${CMAKE_PREFIX_PATH})
    list(TRANSFORM patterns APPEND /nvidia/*)
    file(GLOB wheel_roots ${patterns})
    set(roots ${CUDAToolkit_ROOT} ${wheel_roots} $ENV{CUDA_HOME} $ENV{CUDA_PATH} /usr/local/cuda)
    find_path(RINGMILL_CUDA_INCLUDE cuda.h HINTS ${roots} PATH_SUFFIXES include)
    find_path(RINGMILL_NVRTC_INCLUDE nvrtc.h HINTS ${roots} PATH_SUFFIXES include)
    find_library(RINGMILL_NVRTC_LIBRARY NAMES libnvrtc.so.13 libnvrtc.so.12 HINTS ${roots} PATH_SUFFIXES lib64 lib)
    if(RINGMILL_CUDA_INCLUDE AND RINGMILL_NVRTC_INCLUDE AND RINGMILL_NVRTC_LIBRARY)
        set(is_absent OFF)
        cmake_path(GET RINGMILL_NVRTC_LIBRARY PARENT_PATH RINGMILL_NVRTC_FOLDER)
    endif()
endif()

if(NOT is_absent)
    message(STATUS "Ringmill: building the CUDA back end, with NVRTC from ${RINGMILL_NVRTC_FOLDER}")
    set(RINGMILL_HAS_CUDA ON PARENT_SCOPE)
    set_source_files_properties(${backend_sources} PROPERTIES
        COMPILE_OPTIONS "-idirafter${RINGMILL_CUDA_INCLUDE};-idirafter${RINGMILL_NVRTC_INCLUDE}")
    # A wheel's build folders are gone by the time that it runs.
    if(NOT SKBUILD)
        set_source_files_properties(${folder}/compiler.cpp PROPERTIES
            COMPILE_DEFINITIONS RINGMILL_NVRTC_FOLDER="${RINGMILL_NVRTC_FOLDER}")
    endif()
elseif(RINGMILL_CUDA)
    message(STATUS "Ringmill: leaving out the CUDA back end: cuda.h, nvrtc.h or NVRTC 12 or 13 was not found")
else()
    message(STATUS "Ringmill: leaving out the CUDA back end: RINGMILL_CUDA is off")
endif()
