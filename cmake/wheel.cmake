# What a wheel has beside its Python files: the module, the program, and the libraries that they need.
install(TARGETS _core ringmill_program DESTINATION ringmill)
install(FILES ${PROJECT_BINARY_DIR}/python/ringmill/_core.pyi DESTINATION ringmill)
if(APPLE)
    return()  # The wheel uses Homebrew's libraries where they are.
endif()

# NVIDIA's NVRTC packages are found beside it. Unlike a RUNPATH, an RPATH also serves the libraries' own needs.
set_target_properties(_core ringmill_program PROPERTIES
    INSTALL_RPATH "$ORIGIN/lib;$ORIGIN/../nvidia/cu13/lib;$ORIGIN/../nvidia/cuda_nvrtc/lib")
target_link_options(_core PRIVATE LINKER:--disable-new-dtags LINKER:--exclude-libs,ALL)
target_link_options(ringmill_program PRIVATE LINKER:--disable-new-dtags)

# A wheel cannot hold symbolic links, so each library is copied under the name that it is loaded by.
install(CODE [[
    file(GET_RUNTIME_DEPENDENCIES EXECUTABLES $<TARGET_FILE:ringmill_program> RESOLVED_DEPENDENCIES_VAR needed
         PRE_EXCLUDE_REGEXES "^(ld-|lib(c|dl|gcc_s|m|pthread|rt|stdc\\+\\+|z)\\.so)")
    foreach(library IN LISTS needed)
        cmake_path(GET library FILENAME name)
        file(REAL_PATH ${library} real)
        file(INSTALL ${real} DESTINATION ${CMAKE_INSTALL_PREFIX}/ringmill/lib RENAME ${name} TYPE FILE)
    endforeach()
]])
