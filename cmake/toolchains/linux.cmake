# Linux on x86-64, for an older C library than this machine's.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_CROSSCOMPILING_EMULATOR env)  # it runs as it is
include(${CMAKE_CURRENT_LIST_DIR}/zig.cmake)
