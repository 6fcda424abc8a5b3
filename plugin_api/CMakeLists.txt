add_library(tenon_plugin_api INTERFACE)
add_library(Tenon::plugin_api ALIAS tenon_plugin_api)
target_include_directories(tenon_plugin_api INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
set_target_properties(tenon_plugin_api PROPERTIES
  EXPORT_NAME plugin_api TENON_VERSION_SCRIPT ${CMAKE_CURRENT_SOURCE_DIR}/plugin.map)

tenon_install(TARGETS tenon_plugin_api EXPORT Tenon)
tenon_install(DIRECTORY include/ DESTINATION include COMPONENT dev)
tenon_install(DIRECTORY example ops overlays DESTINATION share/tenon COMPONENT dev)
tenon_install(FILES plugin.map DESTINATION share/tenon COMPONENT dev)
