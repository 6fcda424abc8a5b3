# What the command line and Studio share: users' files to tensors and back, and the comparison of devices.
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_path(MINIZIP_INCLUDE_DIR minizip/unzip.h REQUIRED)
find_library(MINIZIP_LIBRARY minizip REQUIRED)

add_library(tenon_toolkit STATIC
  comparison.cpp
  differences.cpp
  formats/exif.cpp
  formats/file_kinds.cpp
  formats/jpeg.cpp
  formats/npz.cpp
  formats/png.cpp
  formats/utf.cpp
  formats/wav.cpp
  inputs.cpp
  pictures.cpp
  privacy.cpp
  resampling.cpp
  results.cpp
  sizes.cpp
  sounds.cpp
  text.cpp
  typed_values.cpp)
target_include_directories(tenon_toolkit PUBLIC ..)
target_include_directories(tenon_toolkit SYSTEM PRIVATE ${MINIZIP_INCLUDE_DIR})
target_link_libraries(tenon_toolkit PUBLIC tenon PRIVATE ${MINIZIP_LIBRARY} Boost::headers JPEG::JPEG PNG::PNG ZLIB::ZLIB)
target_precompile_headers(tenon_toolkit PRIVATE <fstream> <numeric> <set> <tenon/tenon.hpp> <tenon/sdk/dtype.hpp>)
tenon_optimise_lightly(tenon_toolkit 1)

# The archive carries these for its own programs, apart from the libraries that apps ship.
foreach(library ${JPEG_LIBRARY_RELEASE} ${PNG_LIBRARY_RELEASE} ${MINIZIP_LIBRARY})
  tenon_carry_library(${library} FOR_APPS)
endforeach()
