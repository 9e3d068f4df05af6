file(GLOB kernels RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */kernels/*)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/kernel_files.cpp)
add_custom_command(
    OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${kernels}" -DOUTPUT=${embedded} -P ${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake
    DEPENDS ${kernels} ${PROJECT_SOURCE_DIR}/cmake/embed_kernels.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)

# All of the library, for the program, the Python module and the tests. cmake/package.cmake makes the shared one.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp runtime/cpu/*.cpp runtime/opencl/*.cpp)
add_library(ringmill_core STATIC ${sources} ${embedded})
set_target_properties(ringmill_core PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(ringmill_core PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_include_directories(ringmill_core SYSTEM PRIVATE ${RINGMILL_OPENCL_INCLUDE})
target_link_libraries(ringmill_core PRIVATE ringmill_internals OpenMP::OpenMP_CXX OpenSSL::Crypto Threads::Threads
                                            Boost::context ZLIB::ZLIB ${CMAKE_DL_LIBS})
set_source_files_properties(support/version.cpp PROPERTIES COMPILE_DEFINITIONS RINGMILL_VERSION="${PROJECT_VERSION}")

# The headers under src/, for the library, the program and the tests. Vectors are kept in structs and arrays, which
# rules out the instruction sets whose vectors have no fixed size.
add_library(ringmill_internals INTERFACE)
target_include_directories(ringmill_internals INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(ringmill_internals SYSTEM INTERFACE ${RINGMILL_GMP_INCLUDE})
target_link_libraries(ringmill_internals INTERFACE fmt::fmt hwy::hwy nlohmann_json::nlohmann_json ${RINGMILL_GMP_LIBRARY})
target_compile_definitions(ringmill_internals INTERFACE
    HWY_BROKEN_EMU128=1 HWY_COMPILE_ALL_ATTAINABLE "HWY_DISABLED_TARGETS=~(HWY_AVX3|HWY_AVX2|HWY_SSE4|HWY_NEON|HWY_SCALAR)")

if(RINGMILL_HAS_CUDA)
    file(GLOB cuda_sources CONFIGURE_DEPENDS runtime/cuda/*.cpp)
    list(FILTER cuda_sources EXCLUDE REGEX absent.cpp$)
    target_sources(ringmill_core PRIVATE ${cuda_sources})
    set_source_files_properties(${cuda_sources} PROPERTIES
        COMPILE_OPTIONS "-idirafter${RINGMILL_CUDA_INCLUDE};-idirafter${RINGMILL_NVRTC_INCLUDE}")
    # A wheel's build folders are gone by the time that it runs.
    if(NOT SKBUILD)
        set_source_files_properties(runtime/cuda/compiler.cpp PROPERTIES
            COMPILE_DEFINITIONS RINGMILL_NVRTC_FOLDER="${RINGMILL_NVRTC_FOLDER}")
    endif()
else()
    target_sources(ringmill_core PRIVATE runtime/cuda/absent.cpp)
endif()

if(APPLE AND RINGMILL_METAL_CPP)
    target_sources(ringmill_core PRIVATE runtime/metal/backend.cpp runtime/metal/program.cpp runtime/metal/queue.cpp)
    target_include_directories(ringmill_core SYSTEM PRIVATE ${RINGMILL_METAL_CPP})
    target_link_libraries(ringmill_core PRIVATE "-framework Foundation" "-framework Metal")
else()
    target_sources(ringmill_core PRIVATE runtime/metal/absent.cpp)
endif()
ringmill_join_sources(ringmill_core)
