# tenon_deploy(TARGET) copies what Tenon needs at run time beside TARGET, after each build of it: the library, and the folder
# `tenon` with the worker, the plugins and the libraries that they use. TARGET then finds them wherever that folder is moved.
function(tenon_deploy target)
  set(folder $<TARGET_FILE_DIR:${target}>)
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:Tenon::tenon> ${folder}/$<TARGET_SONAME_FILE_NAME:Tenon::tenon>
    COMMAND ${CMAKE_COMMAND} -E copy_directory $<TARGET_FILE_DIR:Tenon::tenon>/tenon ${folder}/tenon
    VERBATIM)
  set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN)
  if(TARGET tenon_plugins)
    add_dependencies(${target} tenon_plugins)
    get_target_property(parts tenon_plugins MANUALLY_ADDED_DEPENDENCIES)
    foreach(part tenon-worker ${parts})
      set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS $<TARGET_FILE:${part}>)
    endforeach()
  endif()
endfunction()
