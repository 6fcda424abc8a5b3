# macOS on arm64, with no SDK. Nothing here can run it, so TENON_GENERATORS_DIR has to name a build for this machine.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_VERSION 22)  # macOS 13
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_INSTALL_NAME_TOOL false CACHE FILEPATH "CMake insists on one, and never runs it")
set(CMAKE_USER_MAKE_RULES_OVERRIDE ${CMAKE_CURRENT_LIST_DIR}/macos_rules.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/zig.cmake)
string(APPEND CMAKE_MODULE_LINKER_FLAGS_INIT " -shared")  # Zig makes no bundles, and dlopen takes either kind
set(CMAKE_CXX_STANDARD_LIBRARIES_INIT ${TENON_CROSS_PREFIX}/hidden_new.o)
# Zig's libc++ is linked in, so it doesn't matter what the system's has.
string(APPEND CMAKE_CXX_FLAGS_INIT " -D_LIBCPP_DISABLE_AVAILABILITY")
# This build has only shipped code, so it is the one that looks for GCC's extensions, which MSVC would refuse.
string(APPEND CMAKE_CXX_FLAGS_INIT " -Wpedantic")
