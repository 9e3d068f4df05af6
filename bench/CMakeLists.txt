file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(ringmill_bench STATIC ${sources})
target_include_directories(ringmill_bench PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(ringmill_bench PRIVATE ringmill_core ringmill_internals)
