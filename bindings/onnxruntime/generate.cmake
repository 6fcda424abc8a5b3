# Writes what the library takes from ONNX Runtime's headers in INCLUDE, into OUT: slots.hpp, with the names of each table's
# slots, and versions.map, with the symbol versions of each release up to 1.LAST_MINOR.
file(READ ${INCLUDE}/onnxruntime_c_api.h main)
file(READ ${INCLUDE}/onnxruntime_ep_c_api.h providers)
string(REPLACE "\r" "" headers "${main}${providers}")

set(slots "#pragma once\n")
foreach(table OrtApi OrtCompileApi OrtEpApi OrtInteropApi OrtModelEditorApi)
  string(FIND "${headers}" "\nstruct ${table} {" begin)
  string(SUBSTRING "${headers}" ${begin} -1 body)
  string(FIND "${body}" "\n};" end)
  string(SUBSTRING "${body}" 0 ${end} body)
  # A slot is declared in one of four ways. Comments' lines start with a slash or a star, and match none.
  string(REGEX REPLACE "\n *ORT_CLASS_RELEASE\\(([A-Za-z0-9_]+)" "\n@@Release\\1 " body "${body}")
  string(REGEX REPLACE "\n *ORT_API2_STATUS\\([ \n]*([A-Za-z0-9_]+)" "\n@@\\1 " body "${body}")
  string(REGEX REPLACE "\n *ORT_API_T\\([^,]+,[ \n]*([A-Za-z0-9_]+)" "\n@@\\1 " body "${body}")
  string(REGEX REPLACE "\n *[A-Za-z_][^\n(]*\\(ORT_API_CALL ?\\* ?([A-Za-z0-9_]+)" "\n@@\\1 " body "${body}")
  string(REGEX MATCHALL "\n@@[A-Za-z0-9_]+" names "${body}")
  list(TRANSFORM names REPLACE "\n@@(.+)" " X(\\1)")
  list(LENGTH names count)
  list(JOIN names "" names)
  string(APPEND slots "#define TENON_SLOTS_OF_${table}(X)${names}\n"
    "static_assert(sizeof(${table}) == ${count} * sizeof(void*), \"a slot of ${table} was missed\");\n")
endforeach()
file(WRITE ${OUT}/slots.hpp "${slots}")

# A client binds to the exact release that it was linked with. The loader wants a node of that name, and then takes a symbol
# that has no version. So no node names a function, and only C++'s own symbols are hidden here.
set(versions "VERS_1.0 { local: _Z*; };\n")
foreach(minor RANGE ${LAST_MINOR})
  foreach(patch RANGE 9)
    string(APPEND versions "VERS_1.${minor}.${patch} {};\n")
  endforeach()
endforeach()
file(WRITE ${OUT}/versions.map "${versions}")
