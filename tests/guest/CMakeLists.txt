# Tenon as a guest in an app's process.
find_package(Protobuf QUIET CONFIG)
if(NOT Protobuf_FOUND)
  find_package(Protobuf REQUIRED)  # Debian 12 leaves out its package
endif()

# The app exports its own protobuf and Boost, as one that loads plugins of its own would.
tenon_add_tests(guest_tests tenon guest_test.cpp own_libraries_test.cpp)
target_link_libraries(guest_tests PRIVATE protobuf::libprotobuf Boost::program_options ${CMAKE_DL_LIBS})
set_target_properties(guest_tests PROPERTIES ENABLE_EXPORTS ON CXX_VISIBILITY_PRESET default)

add_executable(careless_app careless_app.cpp)
target_link_libraries(careless_app PRIVATE tenon tenon_test_support)
set_target_properties(careless_app PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(guest_tests careless_app)

# It replaces malloc, as a sanitizer does.
if(NOT TENON_SANITIZE)
  tenon_add_tests(audio_tests tenon audio_test.cpp watched_calls.c)
  target_link_libraries(audio_tests PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(audio_tests PROPERTIES ENABLE_EXPORTS ON)
endif()
