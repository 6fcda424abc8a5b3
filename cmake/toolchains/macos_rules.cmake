# CMake uses run paths only if the system that it runs on is macOS. It reads this file after its own rules.
foreach(language C CXX)
  set(CMAKE_SHARED_LIBRARY_RUNTIME_${language}_FLAG -Wl,-rpath,)
endforeach()
