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
  local work=$prefix/work
  rm -rf "$work"
  cmake -S "$1" -B "$work" -G Ninja -Wno-dev --no-warn-unused-cli --log-level=ERROR --toolchain "$PWD/cmake/toolchains/$system.cmake" \
    "-DTENON_CROSS_PREFIX=$prefix" "-DCMAKE_INSTALL_PREFIX=$prefix" -DCMAKE_INSTALL_LIBDIR:STRING=lib -DCMAKE_BUILD_TYPE=MinSizeRel \
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF "${@:2}" >/dev/null
  cmake --build "$work" -j "$jobs" --target install >"$work/log" || { cat "$work/log" >&2 && false; }
  rm -rf "$work"
}

# need_cross_libraries SYSTEM sets $prefix.
need_cross_libraries() {
  local system=$1 stamp
  prefix=$cache/cross/$system
  stamp=$(cat tools/cross.sh tools/cross/CMakeLists.txt | cksum)
  [[ $(cat "$prefix/stamp" 2>/dev/null) != "$stamp" ]] || return 0
  say "Building the libraries for $system into $prefix"
  rm -rf "$prefix"
  cross_cmake "$(source_of yaml-cpp)" -DYAML_CPP_BUILD_TESTS=OFF -DYAML_CPP_BUILD_TOOLS=OFF
  cross_cmake "$(source_of highway)" -DHWY_ENABLE_CONTRIB=OFF -DHWY_ENABLE_EXAMPLES=OFF -DHWY_ENABLE_TESTS=OFF
  # Debian's source comes without its generated tables.
  (cd "$(source_of re2)" && re2/make_perl_groups.pl >re2/perl_groups.cc &&
    for table in casefold groups; do /usr/bin/python3 "re2/make_unicode_$table.py" >"re2/unicode_$table.cc"; done)
  cross_cmake "$(source_of re2)" -DRE2_BUILD_TESTING=OFF
  cross_cmake "$(source_of googletest)"
  cross_cmake "$(source_of libjpeg-turbo)" -DENABLE_SHARED=OFF -DWITH_SIMD=OFF -DWITH_TURBOJPEG=OFF
  cross_cmake tools/cross "-DBOOST_SOURCE=$(source_of boost1.81)" "-DZLIB_SOURCE=$(source_of zlib)" \
    "-DMINIZIP_SOURCE=$(source_of minizip)" "-DPNG_SOURCE=$(source_of libpng1.6)"
  echo "$stamp" >"$prefix/stamp"
}
