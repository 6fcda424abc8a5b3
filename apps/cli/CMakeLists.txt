find_path(CURL_INCLUDE_DIR curl/curl.h REQUIRED)  # 7.87 or later; the library is loaded when it is needed

add_executable(tenon_cli
  arguments.cpp
  commands/bench.cpp
  commands/check_plugin.cpp
  commands/devices.cpp
  commands/explain.cpp
  commands/inspect.cpp
  commands/ops.cpp
  commands/run.cpp
  commands/settings.cpp
  dot.cpp
  fetch.cpp
  main.cpp
  output_folder.cpp
  profile.cpp
  report.cpp
  saved_devices.cpp
  setup.cpp
  system_${tenon_system}.cpp
  terminal.cpp)
set_target_properties(tenon_cli PROPERTIES OUTPUT_NAME tenon)
target_include_directories(tenon_cli PRIVATE .)
tenon_precompile_standard_headers(tenon_cli <nlohmann/json.hpp>)
target_link_libraries(tenon_cli PRIVATE
  tenon Boost::program_options fmt::fmt-header-only nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(tenon_cli SYSTEM PRIVATE ${CURL_INCLUDE_DIR})
# It does no heavy work of its own, and its libraries are slow to optimise.
tenon_optimise_lightly(tenon_cli 1)
tenon_add_manifest(tenon_cli)
tenon_install(TARGETS tenon_cli RUNTIME DESTINATION bin COMPONENT runtime)
