# Zig's Clang, which brings the C library's headers and stubs for the target, and links libc++ into each binary.
# tools/cross.sh fills TENON_CROSS_PREFIX, with these scripts too.
set(CMAKE_C_COMPILER ${TENON_CROSS_PREFIX}/bin/clang)
set(CMAKE_CXX_COMPILER ${TENON_CROSS_PREFIX}/bin/clang++)
set(CMAKE_AR ${TENON_CROSS_PREFIX}/bin/ar CACHE FILEPATH "")
set(CMAKE_RANLIB ${TENON_CROSS_PREFIX}/bin/ranlib CACHE FILEPATH "")

# Zig adds debug information, and a sanitizer where it doesn't optimise, unless it is told not to.
foreach(language C CXX)
  set(CMAKE_${language}_FLAGS_INIT "-g0 -fno-sanitize=undefined")
endforeach()

# Binaries are linked as they are shipped, so no tool has to edit them and spoil a signature.
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT -s)
endforeach()
set(CMAKE_STRIP "" CACHE FILEPATH "")
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
include(${CMAKE_CURRENT_LIST_DIR}/prefix.cmake)
