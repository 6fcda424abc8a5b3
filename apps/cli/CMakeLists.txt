find_path(CURL_INCLUDE_DIR curl/curl.h REQUIRED)  # 7.87 or later; the library is loaded when it is needed

add_executable(tenon_cli
  arguments.cpp
  commands/bench.cpp
  commands/check_plugin.cpp
  commands/commands.cpp
  commands/compare.cpp
  commands/completion.cpp
  commands/decode.cpp
  commands/devices.cpp
  commands/explain.cpp
  commands/inspect.cpp
  commands/man.cpp
  commands/ops.cpp
  commands/report.cpp
  commands/run.cpp
  commands/settings.cpp
  comparison.cpp
  dot.cpp
  fetch.cpp
  main.cpp
  output_folder.cpp
  printing.cpp
  profile.cpp
  run_inputs.cpp
  saved_devices.cpp
  setup.cpp
  system_${tenon_system}.cpp
  terminal.cpp)
set_target_properties(tenon_cli PROPERTIES OUTPUT_NAME tenon)
target_include_directories(tenon_cli PRIVATE .)
tenon_compile_in_batches(tenon_cli)
tenon_precompile_standard_headers(tenon_cli <nlohmann/json.hpp> <tenon/tenon.hpp>)
target_link_libraries(tenon_cli PRIVATE
  tenon_toolkit Boost::program_options fmt::fmt-header-only nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(tenon_cli SYSTEM PRIVATE ${CURL_INCLUDE_DIR})
# It does no heavy work of its own, and its libraries are slow to optimise.
tenon_optimise_lightly(tenon_cli 1)
tenon_add_manifest(tenon_cli)
tenon_install(TARGETS tenon_cli RUNTIME DESTINATION bin COMPONENT runtime)

# The command describes itself. A sanitizer's build may not start everywhere, and is never shipped.
if(NOT WIN32 AND NOT TENON_SANITIZE AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  foreach(made "man>man/man1/tenon.1" "completion bash>bash-completion/completions/tenon"
               "completion zsh>zsh/vendor-completions/_tenon")
    string(REGEX MATCH "(.*)>((.*)/.*)" made ${made})
    set(folder share/${CMAKE_MATCH_3})
    set(file ${PROJECT_BINARY_DIR}/share/${CMAKE_MATCH_2})
    separate_arguments(words UNIX_COMMAND ${CMAKE_MATCH_1})
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
    add_custom_command(TARGET tenon_cli POST_BUILD COMMAND tenon_cli ${words} > ${file})
    tenon_install(FILES ${file} DESTINATION ${folder} COMPONENT runtime)
  endforeach()
endif()
