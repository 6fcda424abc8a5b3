# The target tenon_java exists where there are a JDK and Maven. It makes java/tenon.jar.
# A cross build has only tenon_jni, which fills resources/ in this folder of the build.
find_package(Java 17 QUIET COMPONENTS Development)
find_program(TENON_MAVEN mvn)
if(NOT Java_FOUND OR NOT TENON_MAVEN)
  return()
endif()
file(REAL_PATH ${Java_JAVAC_EXECUTABLE} JAVA_HOME)
cmake_path(SET JAVA_HOME NORMALIZE ${JAVA_HOME}/../..)
# jni_md.h differs between systems in how it spells an export, but not in any size or call.
file(GLOB jni_md ${JAVA_HOME}/include/*/jni_md.h)
if(NOT jni_md)
  return()
endif()
cmake_path(GET jni_md PARENT_PATH jni_md_folder)

string(TOLOWER ${CMAKE_SYSTEM_NAME}-${tenon_processor} platform)
set(runtime ${CMAKE_CURRENT_BINARY_DIR}/resources/tenon/runtime/${platform})
add_library(tenon_jni MODULE EXCLUDE_FROM_ALL
  native/bridge.cpp
  native/hosts.cpp
  native/scopes.cpp
  native/sessions.cpp
  native/tensors.cpp)
set_target_properties(tenon_jni PROPERTIES INSTALL_RPATH "" BUILD_WITH_INSTALL_RPATH ON
  LIBRARY_OUTPUT_DIRECTORY $<1:${runtime}>)
tenon_compile_in_batches(tenon_jni)
target_precompile_headers(tenon_jni PRIVATE native/bridge.hpp)
target_include_directories(tenon_jni SYSTEM PRIVATE ${JAVA_HOME}/include ${jni_md_folder})
target_link_libraries(tenon_jni PRIVATE tenon)
if(WIN32)
  set_target_properties(tenon_jni PROPERTIES PREFIX "")
  target_compile_definitions(tenon_jni PRIVATE "JNIEXPORT=__declspec(dllexport)")
elseif(APPLE)
  set_target_properties(tenon_jni PROPERTIES SUFFIX .dylib)
else()
  target_link_options(tenon_jni PRIVATE LINKER:-z,nodelete)
endif()
tenon_export_only(tenon_jni ${CMAKE_CURRENT_SOURCE_DIR}/native/jni.map)
tenon_deploy(tenon_jni)
add_custom_command(TARGET tenon_jni POST_BUILD COMMAND ${CMAKE_COMMAND} -DFOLDER=${runtime} -P ${CMAKE_CURRENT_SOURCE_DIR}/index.cmake)
if(CMAKE_CROSSCOMPILING)
  return()
endif()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
tenon_generate_ops(${generated}/tenon/ops/Ops.java --java ${generated})

file(GLOB sources CONFIGURE_DEPENDS src/main/java/tenon/*.java)
add_custom_command(
  OUTPUT ${PROJECT_BINARY_DIR}/java/tenon.jar
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${PROJECT_BINARY_DIR}/java
  COMMAND ${TENON_MAVEN} -B -q -Dstyle.color=never -Dmaven.test.skip -Dtenon.build=${PROJECT_BINARY_DIR} package
  DEPENDS tenon_jni ${generated}/tenon/ops/Ops.java ${sources} pom.xml
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_custom_target(tenon_java DEPENDS ${PROJECT_BINARY_DIR}/java/tenon.jar)
