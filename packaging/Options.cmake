# CPack reads this once for each kind of package.
if(CPACK_TENON_UNFIT_TO_SHIP)
  list(JOIN CPACK_TENON_UNFIT_TO_SHIP "; " reasons)
  message(FATAL_ERROR "This build can't be packaged: ${reasons}.")
endif()
