target_link_libraries(ringmill_core PRIVATE Boost::context)
# Boost 1.74 uses std::result_of with libc++.
target_compile_definitions(ringmill_core PRIVATE _LIBCPP_ENABLE_CXX20_REMOVED_TYPE_TRAITS)
