# The target tenon_studio exists where Qt 6 is installed.
find_package(Qt6 6.2 QUIET COMPONENTS Widgets)
if(NOT Qt6_FOUND)
  return()
endif()

# Its test links these too.
add_library(tenon_studio_parts STATIC
  bars.cpp
  choices.cpp
  devices_page.cpp
  engine.cpp
  graph_view.cpp
  input_panel.cpp
  model_page.cpp
  result_view.cpp
  runs.cpp
  standings.cpp
  waveform.cpp
  widgets.cpp
  window.cpp)
target_include_directories(tenon_studio_parts PUBLIC .)
target_link_libraries(tenon_studio_parts PUBLIC tenon_toolkit Qt6::Widgets)
tenon_compile_in_batches(tenon_studio_parts)
tenon_optimise_lightly(tenon_studio_parts 1)
target_precompile_headers(tenon_studio_parts PRIVATE widgets.hpp <tenon/tenon.hpp>)

add_executable(tenon_studio WIN32 main.cpp)
set_target_properties(tenon_studio PROPERTIES OUTPUT_NAME tenon-studio)
target_link_libraries(tenon_studio PRIVATE tenon_studio_parts)
foreach(file digits.onnx images.npy)
  configure_file(${PROJECT_SOURCE_DIR}/examples/digits/${file} ${PROJECT_BINARY_DIR}/share/tenon/digits/${file} COPYONLY)
endforeach()
tenon_install(TARGETS tenon_studio RUNTIME DESTINATION bin COMPONENT studio OPTIONAL)
tenon_install(FILES tenon-studio.desktop DESTINATION share/applications COMPONENT studio)
