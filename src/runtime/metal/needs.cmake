# scripts/setup installs Apple's metal-cpp there.
if(NOT RINGMILL_METAL_CPP)
    unset(RINGMILL_METAL_CPP CACHE)
endif()
find_path(RINGMILL_METAL_CPP Metal/Metal.hpp PATHS ${PROJECT_SOURCE_DIR}/build/metal-cpp NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
          DOC "The folder of Apple's metal-cpp, for the Metal back end and its tests")
if(APPLE AND RINGMILL_METAL_CPP)
    target_include_directories(ringmill_core SYSTEM PRIVATE ${RINGMILL_METAL_CPP})
    target_link_libraries(ringmill_core PRIVATE "-framework Foundation" "-framework Metal")
else()
    set(is_absent ON)
endif()
