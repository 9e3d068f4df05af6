find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/fuzzer.cpp)
list(FILTER sources EXCLUDE REGEX "/metal_double/")
if(NOT RINGMILL_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "/cuda_[a-z_]*\\.cpp$")
endif()
add_executable(ringmill_tests ${sources} ../cli/io/digest_lines.cpp ../cli/io/interruption.cpp ../cli/io/output.cpp ../cli/io/progress.cpp)
ringmill_join_sources(ringmill_tests)
target_link_libraries(ringmill_tests PRIVATE ringmill_selftest OpenSSL::Crypto GTest::gtest_main)
target_compile_options(ringmill_tests PRIVATE $<$<CONFIG:Release>:-O1>)
if(RINGMILL_HAS_CUDA)
    target_include_directories(ringmill_tests SYSTEM PRIVATE ${RINGMILL_CUDA_INCLUDE})
endif()

add_executable(ringmill_fuzzer EXCLUDE_FROM_ALL fuzzer.cpp fuzz/targets.cpp ../cli/io/digest_lines.cpp)
target_link_options(ringmill_fuzzer PRIVATE -fsanitize=fuzzer)

# As much of `scripts/test-build address` as CI can afford. The folders with parsers are compiled again with the
# sanitizers, but for their vector code and the checks that are slowest to compile. The linker takes the rest from the library.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ../src/support/*.cpp ../src/fri/*.cpp ../src/hash/*.cpp ../src/commit/*.cpp ../src/gfn/*.cpp fuzz/*.cpp support/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(cpu_[a-z]*|cpu/[a-z_]*|fft/engine|version)\\.cpp$")
add_executable(ringmill_sanitized_tests EXCLUDE_FROM_ALL ${sources} common/testing.cpp ../cli/io/digest_lines.cpp)
ringmill_join_sources(ringmill_sanitized_tests)
target_compile_options(ringmill_sanitized_tests PRIVATE -O0 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
                                                        -fno-sanitize=alignment,null,pointer-overflow,vptr)
target_compile_definitions(ringmill_sanitized_tests PRIVATE _GLIBCXX_ASSERTIONS)
target_link_options(ringmill_sanitized_tests PRIVATE -fsanitize=address,undefined)
target_link_libraries(ringmill_sanitized_tests PRIVATE OpenSSL::Crypto GTest::gtest_main)

foreach(target ringmill_tests ringmill_fuzzer ringmill_sanitized_tests)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(${target} PRIVATE ringmill_core ringmill_internals ZLIB::ZLIB)
    target_compile_definitions(${target} PRIVATE RINGMILL_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
endforeach()

# PoCL compiles each kernel once and does not vectorise it, which takes less than half the time.
set(pocl POCL_WORK_GROUP_SPECIALIZATION=0 POCL_WORK_GROUP_METHOD=loops)
# Its optimiser takes longer than most tests' kernels run.
set(unoptimised "-cl-opt-disable -DALWAYS_INLINE=")
function(ringmill_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test OPTIMISED "" "COMMAND;CONFIGURATIONS;ENVIRONMENT")
    # Compiled kernels stay in the build folder. Our cache cannot see PoCL's flags, so each setting has its own.
    set(cache ${PROJECT_BINARY_DIR}/cache/optimised)
    if(NOT test_OPTIMISED)
        set(cache ${PROJECT_BINARY_DIR}/cache/unoptimised)
        list(APPEND test_ENVIRONMENT "POCL_EXTRA_BUILD_FLAGS=${unoptimised}")
    endif()
    set(caches RINGMILL_CACHE_DIR=${cache}/ringmill POCL_CACHE_DIR=${cache}/pocl)
    add_test(NAME ${name} COMMAND ${test_COMMAND} CONFIGURATIONS ${test_CONFIGURATIONS} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${caches};${pocl};${test_ENVIRONMENT}" TIMEOUT 3600)
endfunction()

# One process for each subject, whose suites start with its name, and one for all other suites.
ringmill_test(gfn OPTIMISED COMMAND ringmill_tests --gtest_filter=Gfn*)
set(others "Gfn*:")
foreach(subject Runtime Field Layout Ntt Poly Hash Fri Air Ring Commit Compute Metal Cuda)
    string(TOLOWER ${subject} name)
    if(RINGMILL_HAS_CUDA OR NOT subject STREQUAL Cuda)
        ringmill_test(${name} COMMAND ringmill_tests --gtest_filter=${subject}*)
    endif()
    string(APPEND others "${subject}*:")
endforeach()
ringmill_test(c COMMAND ringmill_tests --gtest_filter=CApi*)
ringmill_test(support COMMAND ringmill_tests --gtest_filter=-${others}CApi*)
if(NOT CMAKE_CROSSCOMPILING)
    ringmill_test(c_abi COMMAND Python3::Interpreter -B tests/c/abi.py)
endif()
ringmill_test(cli COMMAND Python3::Interpreter -B -m unittest discover --start-directory tests/cli
              ENVIRONMENT RINGMILL=$<TARGET_FILE:ringmill_program> RINGMILL_HAS_MPI=${RINGMILL_HAS_MPI}
                          RINGMILL_HAS_BOINC=${RINGMILL_HAS_BOINC})
# The longest start first, so that no core is idle at the end.
set_tests_properties(gfn commit ntt cli PROPERTIES COST 100)

# `ctest -C Threads` adds the tests for ThreadSanitizer, and `-C Full` more on OpenCL: optimised, and on smaller devices.
ringmill_test(concurrent COMMAND ringmill_tests --gtest_filter=*Threads*:*Parallel*:Commit*:*Host*:Runtime* CONFIGURATIONS Threads)
ringmill_test(selftest COMMAND ringmill_program selftest --device cpu --threads 4 --seed 1 --trials 30 CONFIGURATIONS Threads)
set(subjects --gtest_filter=Runtime*:Field*:Layout*:Ntt*:Poly*:Hash*:Fri*:Air*:Ring*:Commit*:Gfn*)
set(quickly ${CMAKE_COMMAND} -E env --unset=RINGMILL_TEST_FULL RINGMILL_TEST_DEVICES=opencl)
ringmill_test(optimised OPTIMISED COMMAND ${quickly} $<TARGET_FILE:ringmill_tests> --gtest_filter=*.Small* CONFIGURATIONS Full)
ringmill_test(limits_of_apple COMMAND ${quickly} RINGMILL_LIMITS=group=256,local=32768 $<TARGET_FILE:ringmill_tests> ${subjects}
              CONFIGURATIONS Full)
ringmill_test(limits_of_least COMMAND ${quickly} RINGMILL_LIMITS=group=64,local=16384 $<TARGET_FILE:ringmill_tests> ${subjects}
              CONFIGURATIONS Full)

option(RINGMILL_DOUBLE "Test the Metal back end on a double of Apple's frameworks, if metal-cpp and clang are found" ON)
find_program(RINGMILL_CLANG NAMES clang++-19 clang++)
if(RINGMILL_DOUBLE AND RINGMILL_METAL_CPP AND RINGMILL_CLANG AND LINUX AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    add_subdirectory(metal_double)
endif()

# Oclgrind only prints what it finds. The second test plants a race, to show that a finding would be seen.
# It interprets unoptimised code, since it lacks instructions that the optimiser makes. Its check for
# uninitialised values is off, because it misfires once a buffer has been released; scripts/sanitize-gpu has that check.
# Its compiler crashes if two threads use it at once.
find_library(RINGMILL_OCLGRIND oclgrind-rt-icd PATH_SUFFIXES oclgrind)
if(RINGMILL_OCLGRIND)
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/oclgrind/oclgrind.icd "${RINGMILL_OCLGRIND}\n")
    set(oclgrind OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/oclgrind RINGMILL_TEST_DEVICES=opencl OCLGRIND_CHECK_API=1
                 OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1 OMP_NUM_THREADS=1
                 "OCLGRIND_BUILD_OPTIONS=${unoptimised}")
    set(finding "data race|Invalid (read|write)|divergence|Oclgrind - OpenCL|OCLGRIND FATAL")
    ringmill_test(oclgrind COMMAND ringmill_tests --gtest_filter=*.Small* ENVIRONMENT ${oclgrind})
    ringmill_test(oclgrind_control COMMAND ringmill_tests --gtest_filter=*PlantedRace* --gtest_also_run_disabled_tests
                  ENVIRONMENT ${oclgrind})
    set_tests_properties(oclgrind PROPERTIES FAIL_REGULAR_EXPRESSION "${finding}")
    set_tests_properties(oclgrind_control PROPERTIES PASS_REGULAR_EXPRESSION "${finding}")
else()
    message(STATUS "Ringmill: leaving out the tests under Oclgrind, which was not found")
endif()

# CI asks for this, so that no test is left out because something failed to install.
if(RINGMILL_TEST_ALL_PARTS)
    foreach(part RINGMILL_HAS_CUDA RINGMILL_HAS_MPI RINGMILL_HAS_BOINC RINGMILL_OCLGRIND RINGMILL_METAL_CPP RINGMILL_CLANG)
        if(NOT ${part})
            message(FATAL_ERROR "RINGMILL_TEST_ALL_PARTS is on, but ${part} is not set: what it needs was not found")
        endif()
    endforeach()
endif()
