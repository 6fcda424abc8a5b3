# The target tenon_java exists where there are a JDK and Maven. It makes java/tenon.jar.
find_package(Java 17 QUIET COMPONENTS Development)
find_program(TENON_MAVEN mvn)
if(NOT Java_FOUND OR NOT TENON_MAVEN)
  return()
endif()
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} JAVA_HOME)
cmake_path(SET JAVA_HOME NORMALIZE ${JAVA_HOME}/../..)
find_package(JNI QUIET OPTIONAL_COMPONENTS JVM)
if(NOT JNI_FOUND)
  return()
endif()

string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} platform)
set(runtime ${CMAKE_CURRENT_BINARY_DIR}/resources/tenon/runtime/${platform})
add_library(tenon_jni MODULE EXCLUDE_FROM_ALL
  native/bridge.cpp
  native/hosts.cpp
  native/scopes.cpp
  native/sessions.cpp
  native/tensors.cpp)
set_target_properties(tenon_jni PROPERTIES INSTALL_RPATH "" BUILD_WITH_INSTALL_RPATH ON
  LIBRARY_OUTPUT_DIRECTORY ${runtime})
target_precompile_headers(tenon_jni PRIVATE native/bridge.hpp)
target_link_libraries(tenon_jni PRIVATE tenon JNI::JNI)
target_link_options(tenon_jni PRIVATE LINKER:-z,nodelete)
tenon_export_only(tenon_jni ${CMAKE_CURRENT_SOURCE_DIR}/native/jni.map)
tenon_deploy(tenon_jni)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
tenon_generate_ops(${generated}/tenon/ops/Ops.java --java ${generated})

file(GLOB sources CONFIGURE_DEPENDS src/main/java/tenon/*.java)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/java/tenon.jar
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${runtime} -P index.cmake
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${PROJECT_BINARY_DIR}/java
  COMMAND ${TENON_MAVEN} -B -q -Dstyle.color=never -Dmaven.test.skip -Dtenon.build=${PROJECT_BINARY_DIR} package
  DEPENDS tenon_jni ${generated}/tenon/ops/Ops.java ${sources} pom.xml index.cmake
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_custom_target(tenon_java DEPENDS ${PROJECT_BINARY_DIR}/java/tenon.jar)
