find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
if(NOT RINGMILL_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "/cuda_[a-z_]*\\.cpp$")
endif()
add_executable(ringmill_tests ${sources})
ringmill_join_sources(ringmill_tests)
target_include_directories(ringmill_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(ringmill_tests PRIVATE ringmill_core ringmill_internals GTest::gtest_main)
target_compile_definitions(ringmill_tests PRIVATE RINGMILL_SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
target_compile_options(ringmill_tests PRIVATE $<$<CONFIG:Release>:-O1>)

# Tests keep their compiled kernels in the build folder, not in the user's caches.
set(caches RINGMILL_CACHE_DIR=${PROJECT_BINARY_DIR}/cache/ringmill POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/cache/pocl)
# PoCL compiles each kernel once and does not vectorise it, which takes less than half the time.
set(pocl POCL_WORK_GROUP_SPECIALIZATION=0 POCL_WORK_GROUP_METHOD=loops)
function(ringmill_test name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "COMMAND;ENVIRONMENT")
    add_test(NAME ${name} COMMAND ${test_COMMAND} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${caches};${pocl};${test_ENVIRONMENT}" TIMEOUT 3600)
endfunction()

# One process for each subject, whose suites start with its name, and one for all other suites.
set(others "")
foreach(subject Runtime Field Ntt Poly Ring Commit Gfn Metal Cuda)
    string(TOLOWER ${subject} name)
    if(RINGMILL_HAS_CUDA OR NOT subject STREQUAL Cuda)
        ringmill_test(${name} COMMAND ringmill_tests --gtest_filter=${subject}*)
    endif()
    string(APPEND others "${subject}*:")
endforeach()
ringmill_test(support COMMAND ringmill_tests --gtest_filter=-${others})
ringmill_test(cli COMMAND Python3::Interpreter -B -m unittest discover --start-directory tests/cli
              ENVIRONMENT RINGMILL=$<TARGET_FILE:ringmill_program> RINGMILL_HAS_MPI=${RINGMILL_HAS_MPI}
                          RINGMILL_HAS_BOINC=${RINGMILL_HAS_BOINC})
# The longest start first, so that no core is idle at the end.
set_tests_properties(ntt commit gfn poly cli PROPERTIES COST 100)

ringmill_test(metal_form COMMAND ringmill_tests --gtest_filter=*.Small*/metal_form* ENVIRONMENT RINGMILL_TEST_DEVICES=metal-form)

# Oclgrind only prints what it finds. The second test plants a race, to show that a finding would be seen.
# It interprets unoptimised code, since it lacks instructions that the optimiser makes. Its check for
# uninitialised values is off, because it misfires once a buffer has been released; scripts/sanitize-gpu has that check.
# Its compiler crashes if two threads use it at once.
find_library(RINGMILL_OCLGRIND oclgrind-rt-icd PATH_SUFFIXES oclgrind)
if(RINGMILL_OCLGRIND)
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/oclgrind/oclgrind.icd "${RINGMILL_OCLGRIND}\n")
    set(oclgrind OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/oclgrind RINGMILL_TEST_DEVICES=opencl OCLGRIND_CHECK_API=1
                 OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1 OMP_NUM_THREADS=1
                 "OCLGRIND_BUILD_OPTIONS=-cl-opt-disable -DALWAYS_INLINE=")
    set(finding "data race|Invalid (read|write)|divergence|Oclgrind - OpenCL|OCLGRIND FATAL")
    ringmill_test(oclgrind COMMAND ringmill_tests --gtest_filter=*.Small* ENVIRONMENT ${oclgrind})
    ringmill_test(oclgrind_control COMMAND ringmill_tests --gtest_filter=*PlantedRace* --gtest_also_run_disabled_tests
                  ENVIRONMENT ${oclgrind})
    set_tests_properties(oclgrind PROPERTIES FAIL_REGULAR_EXPRESSION "${finding}")
    set_tests_properties(oclgrind_control PROPERTIES PASS_REGULAR_EXPRESSION "${finding}")
else()
    message(STATUS "Ringmill: leaving out the tests under Oclgrind, which was not found")
endif()
