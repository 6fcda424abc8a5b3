# It has no run path, so whoever runs it chooses the library.
add_executable(contract_tests contract/runs_test.cpp contract/sessions_test.cpp contract/values_test.cpp)
target_include_directories(contract_tests SYSTEM PRIVATE ${TENON_ONNXRUNTIME_INCLUDE_DIR})
target_precompile_headers(contract_tests PRIVATE contract/support.hpp)
target_link_libraries(contract_tests PRIVATE tenon_test_support tenon_dropin)
set_target_properties(contract_tests PROPERTIES SKIP_BUILD_RPATH ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
