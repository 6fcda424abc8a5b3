# shellcheck shell=bash disable=SC2154
# Part of ./dev: builds what Tenon depends on for another system, from Debian's source packages, outside the checkout.

# source_of PACKAGE prints the folder of its source. The system's own lists for apt stay as they are.
source_of() {
  local folder=$cache/cross/sources mirror
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder/lists" -o APT::Sandbox::User=root)
  if [[ ! -f $folder/stamp ]]; then
    mkdir -p "$folder/lists/partial"
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | sed -n 1p)
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror bookworm main" >"$folder/sources.list"
    "${apt[@]}" update >&2 && touch "$folder/stamp"
  fi
  if [[ ! -f $folder/$1/stamp ]]; then
    rm -rf "${folder:?}/$1" && mkdir "$folder/$1"
    (cd "$folder/$1" && "${apt[@]}" source "$1" >/dev/null && touch stamp)
  fi
  echo "$folder/$1"/*/
}

# cross_cmake SOURCE [SETTING]... builds and installs a static library.
cross_cmake() {
  local work=$prefix/work flags="-O2 -DNDEBUG -ffunction-sections -fdata-sections"
  rm -rf "$work"
  cmake -S "$1" -B "$work" -G Ninja -Wno-dev --no-warn-unused-cli --log-level=ERROR --toolchain "$PWD/cmake/toolchains/$system.cmake" \
    "-DTENON_CROSS_PREFIX=$prefix" "-DCMAKE_INSTALL_PREFIX=$prefix" -DCMAKE_INSTALL_LIBDIR:STRING=lib -DCMAKE_BUILD_TYPE=Release \
    "-DCMAKE_C_FLAGS_RELEASE=$flags" "-DCMAKE_CXX_FLAGS_RELEASE=$flags" \
    -DCMAKE_C_VISIBILITY_PRESET=hidden -DCMAKE_CXX_VISIBILITY_PRESET=hidden -DCMAKE_POLICY_DEFAULT_CMP0063=NEW \
    -DCMAKE_C_COMPILER_LAUNCHER=ccache -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "${@:2}" >/dev/null
  cmake --build "$work" -j "$jobs" --target install >"$work/log" || { cat "$work/log" >&2 && false; }
  rm -rf "$work"
}

# The oldest system that each package runs on. Windows is built by MinGW.
declare -A zig_targets=([linux]=x86_64-linux-gnu.2.28 [arm64]=aarch64-linux-gnu.2.28 [macos]=aarch64-macos.13.0)

# Zig is one program, and CMake wants one for each job.
write_zig_scripts() {
  local python zig job target=${zig_targets[$system]}
  need_python zig
  zig=$("$python" -c 'import ziglang; print(ziglang.__path__[0])')
  mkdir -p "$prefix/bin"
  for job in "clang:cc -target $target" "clang++:c++ -target $target" ar:ar ranlib:ranlib; do
    printf '#!/bin/sh\nZIG_GLOBAL_CACHE_DIR="%s" exec "%s" %s "$@"\n' "$cache/cross/zig" "$zig/zig" "${job#*:}" >"$prefix/bin/${job%%:*}"
    chmod +x "$prefix/bin/${job%%:*}"
  done
  # Zig's linker for macOS heeds no list of exports, and its own operator new would be offered to the whole process.
  [[ $system != macos ]] || "$prefix/bin/clang++" -c -O2 -g0 -std=c++23 -fvisibility-global-new-delete=force-hidden \
    -D_LIBCPP_BUILDING_LIBRARY -D_LIBCXXABI_BUILDING_LIBRARY -D_LIBCPP_DISABLE_VISIBILITY_ANNOTATIONS -fvisibility=hidden \
    "-I$zig/lib/libcxx/src" "$zig/lib/libcxxabi/src/stdlib_new_delete.cpp" -o "$prefix/hidden_new.o"
  install -D "$zig/lib/libcxx/LICENSE.TXT" "$prefix/share/libcxx/copyright"
  install -D "$zig/LICENSE" "$prefix/share/zig/copyright"
}

# need_cross_libraries SYSTEM sets $prefix.
need_cross_libraries() {
  local system=$1 stamp
  prefix=$cache/cross/$system
  stamp=$(cat tools/cross.sh tools/cross/CMakeLists.txt tools/requirements-zig.txt | cksum)
  [[ $(cat "$prefix/stamp" 2>/dev/null) != "$stamp" ]] || return 0
  say "Building the libraries for $system into $prefix"
  rm -rf "$prefix"
  [[ $system == windows ]] || write_zig_scripts
  cross_cmake "$(source_of yaml-cpp)" -DYAML_CPP_BUILD_TESTS=OFF -DYAML_CPP_BUILD_TOOLS=OFF
  cross_cmake "$(source_of highway)" -DHWY_ENABLE_CONTRIB=OFF -DHWY_ENABLE_EXAMPLES=OFF -DHWY_ENABLE_TESTS=OFF
  # Debian's source comes without its generated tables.
  (cd "$(source_of re2)" && re2/make_perl_groups.pl >re2/perl_groups.cc &&
    for table in casefold groups; do /usr/bin/python3 "re2/make_unicode_$table.py" >"re2/unicode_$table.cc"; done)
  cross_cmake "$(source_of re2)" -DRE2_BUILD_TESTING=OFF
  [[ $system == macos ]] || cross_cmake "$(source_of googletest)" -DCMAKE_CXX_FLAGS_RELEASE=-O0
  cross_cmake "$(source_of libjpeg-turbo)" -DENABLE_SHARED=OFF -DWITH_SIMD=OFF -DWITH_TURBOJPEG=OFF
  cross_cmake tools/cross "-DBOOST_SOURCE=$(source_of boost1.81)" "-DZLIB_SOURCE=$(source_of zlib)" \
    "-DMINIZIP_SOURCE=$(source_of minizip)" "-DPNG_SOURCE=$(source_of libpng1.6)"
  echo "$stamp" >"$prefix/stamp"
}
