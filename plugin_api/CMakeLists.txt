add_library(tenon_plugin_api INTERFACE)
target_include_directories(tenon_plugin_api INTERFACE include)

install(DIRECTORY include/ DESTINATION include)
install(DIRECTORY ops overlays DESTINATION share/tenon)
install(FILES plugin.map DESTINATION share/tenon)
