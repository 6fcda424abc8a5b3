# Settings that every target shares. The build tree is laid out as the installed one is.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib)
set(Boost_USE_STATIC_LIBS ON)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
  endif()
endif()

find_program(TENON_CCACHE ccache)
if(TENON_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_C_COMPILER_LAUNCHER ${TENON_CCACHE})
  # Without this, ccache skips every file that has a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${TENON_CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections)
# The hot loops are vectorised by hand, so -O3 would only add size and build time. An outer project may name no build type.
add_compile_options($<$<OR:$<CONFIG:Release>,$<CONFIG:>>:-O2>)
if(TENON_WERROR)
  add_compile_options(-Werror)
endif()
if(TENON_SANITIZE)
  add_compile_options(-fsanitize=${TENON_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${TENON_SANITIZE})
else()
  add_link_options(LINKER:--no-undefined)
endif()

# For a target of many files, this shortens a fresh build.
# Further arguments are more headers.
function(tenon_precompile_standard_headers target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <atomic> <chrono> <cmath> <condition_variable> <filesystem> <functional> <map> <memory> <mutex>
    <numeric> <optional> <ranges> <set> <span> <sstream> <string> <thread> <variant> <vector> ${ARGN})
endfunction()

# Makes a shared library export only what `script` lists.
function(tenon_export_only target script)
  target_link_options(${target} PRIVATE LINKER:--version-script=${script})
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
endfunction()

# As install(). Within another project it does nothing, since tenon_deploy installs what an app needs.
function(tenon_install)
  if(Tenon_IS_TOP_LEVEL)
    install(${ARGN})
  endif()
endfunction()

# Puts a program that the library starts into lib/tenon/.
function(tenon_install_helper target)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tenon BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN)
  tenon_install(TARGETS ${target} RUNTIME DESTINATION lib/tenon COMPONENT runtime)
endfunction()

# tenon_ship_plugin(NAME COMPONENT SOURCE...) builds lib/tenon/plugins/libtenon_NAME.so, for that package.
function(tenon_ship_plugin name component)
  tenon_add_plugin(${name} ${ARGN})
  set_target_properties(tenon_${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/tenon/plugins BUILD_RPATH $ORIGIN/.. INSTALL_RPATH $ORIGIN/..)
  add_dependencies(tenon_plugins tenon_${name})
  tenon_install(TARGETS tenon_${name} LIBRARY DESTINATION lib/tenon/plugins COMPONENT ${component})
endfunction()

# Puts a copy of a shared library that users' systems may lack into lib/tenon/. `library` is a file or an imported target.
function(tenon_carry_library library)
  if(TARGET ${library})
    get_target_property(library ${library} LOCATION)
  endif()
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers ERROR_QUIET)
  if(headers MATCHES "SONAME +([^\n]+)")
    set(copy ${PROJECT_BINARY_DIR}/lib/tenon/${CMAKE_MATCH_1})
    file(REAL_PATH ${library} library)
    configure_file(${library} ${copy} COPYONLY)
    tenon_install(FILES ${copy} DESTINATION lib/tenon COMPONENT carried)
    set_property(GLOBAL APPEND PROPERTY TENON_CARRIED ${CMAKE_MATCH_1})
  endif()
endfunction()
