# Each target is a program that takes libFuzzer's options. Without libFuzzer, a blind and seeded mutator drives it.
add_library(fuzz_driver OBJECT entry.cpp)
if(TENON_SANITIZE MATCHES fuzzer)
  target_link_options(fuzz_driver PUBLIC -fsanitize=fuzzer)
else()
  target_sources(fuzz_driver PRIVATE blind_driver.cpp)
endif()
target_include_directories(fuzz_driver PUBLIC ..)
target_compile_options(fuzz_driver PUBLIC $<$<CONFIG:Release>:-O0>)

add_executable(fuzz_api api_targets.cpp input_targets.cpp ${PROJECT_SOURCE_DIR}/apps/cli/printing.cpp
  ${PROJECT_SOURCE_DIR}/apps/cli/saved_devices.cpp ${PROJECT_SOURCE_DIR}/apps/cli/system_posix.cpp ${PROJECT_SOURCE_DIR}/apps/cli/terminal.cpp)
target_include_directories(fuzz_api PRIVATE ${PROJECT_SOURCE_DIR}/apps/cli)
target_link_libraries(fuzz_api PRIVATE fuzz_driver tenon_toolkit z nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(fuzz_api tenon_cpu)

add_executable(fuzz_core core_targets.cpp scripted_worker.cpp)
target_link_libraries(fuzz_core PRIVATE fuzz_driver tenon_core)
set_target_properties(fuzz_api fuzz_core PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
