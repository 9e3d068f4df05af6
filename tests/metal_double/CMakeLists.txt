# The Metal back end, joined as on a Mac, over the double. metal-cpp has blocks, which only clang compiles. These objects
# define `metal_platform`, so the linker leaves out the library's stand-in for it.
file(GLOB backend CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/runtime/metal/*.cpp)
list(FILTER backend EXCLUDE REGEX "absent")
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
add_library(ringmill_double OBJECT ${backend} ${sources})
add_library(ringmill_double_tests OBJECT double_test.cpp)
foreach(target ringmill_double ringmill_double_tests)
    ringmill_join_sources(${target})
    set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "${CMAKE_CURRENT_SOURCE_DIR}/with-clang;${RINGMILL_CLANG}")
    target_compile_options(${target} PRIVATE -O1 -fblocks -ffunction-sections -Wno-unknown-warning-option)
    target_include_directories(${target} SYSTEM PRIVATE ${RINGMILL_METAL_CPP} sdk)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(${target} PRIVATE ringmill_core ringmill_internals GTest::gtest)
    target_compile_definitions(${target} PRIVATE RINGMILL_SAMPLES="" RINGMILL_CLANG="${RINGMILL_CLANG}"
                                                 RINGMILL_STRICT_HEADERS="${CMAKE_CURRENT_SOURCE_DIR}/strict")
endforeach()

# The same objects as the tests and the program have. Neither is installed.
foreach(target ringmill_tests ringmill_program)
    add_executable(${target}_on_double $<TARGET_OBJECTS:${target}> $<TARGET_OBJECTS:ringmill_double>)
    target_link_libraries(${target}_on_double PRIVATE $<TARGET_PROPERTY:${target},LINK_LIBRARIES>)
    target_link_options(${target}_on_double PRIVATE -Wl,--gc-sections)  # metal-cpp defines more than is called.
    set_target_properties(${target}_on_double PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
target_sources(ringmill_tests_on_double PRIVATE $<TARGET_OBJECTS:ringmill_double_tests>)

# A kernel's fault would end the double's own process.
set(on_double RINGMILL_TEST_DEVICES=metal RINGMILL_CXX=${CMAKE_CURRENT_SOURCE_DIR}/quick-c++)
ringmill_test(double_kernels COMMAND ringmill_tests_on_double --gtest_filter=*.Small*/metal* ENVIRONMENT ${on_double})
ringmill_test(double_runtime ENVIRONMENT ${on_double} COMMAND ringmill_tests_on_double
              --gtest_filter=Double*:Runtime*/metal*:Compute*/metal*:Metal*/metal*:-*.Small*:*AFaultIsAnError*)
ringmill_test(double_selftest COMMAND ringmill_program_on_double selftest --device metal ENVIRONMENT ${on_double})
ringmill_test(double_virtual ENVIRONMENT ${on_double} RINGMILL_DOUBLE=virtual COMMAND ringmill_tests_on_double
              --gtest_filter=RuntimeMemory.*Event*/metal*:ComputeCalls.Arguments*/metal*:MetalTex*/metal*:MetalArg*/metal*)
set_tests_properties(double_kernels double_selftest PROPERTIES COST 100)
