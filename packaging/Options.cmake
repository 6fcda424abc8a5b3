# CPack reads this once for each kind of package.
if(CPACK_TENON_MISSING_NOTICES)
  message(FATAL_ERROR "No copyright file was found for ${CPACK_TENON_MISSING_NOTICES}, so the notices would be incomplete")
endif()
