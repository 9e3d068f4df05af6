find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3.1 CONFIG REQUIRED)

# The build folder gets a whole package, with links to the Python files, which PYTHONPATH can name.
set(package ${CMAKE_CURRENT_BINARY_DIR}/ringmill)
file(MAKE_DIRECTORY ${package})
file(GLOB files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/ringmill CONFIGURE_DEPENDS ringmill/*.py)
foreach(name IN LISTS files)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/ringmill/${name} ${package}/${name} SYMBOLIC)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS ${sources})
target_compile_options(nanobind-static PRIVATE -Wno-shadow)
ringmill_join_sources(_core)
target_link_libraries(_core PRIVATE ringmill_core)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
nanobind_add_stub(_core_stub MODULE _core OUTPUT ${package}/_core.pyi PYTHON_PATH ${package} DEPENDS _core)
