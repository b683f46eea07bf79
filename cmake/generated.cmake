# Kernels, studies and assets are built into the program, so that it runs without the checkout.
file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  kernels_cuda/*.cu kernels_cuda/*.ptx kernels_cl/*.cl studies/*.toml backends/preludes/*
  cli/completions/* report/html/assets/*)
set(generated ${PROJECT_BINARY_DIR}/generated)

add_custom_command(OUTPUT ${generated}/embedded.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${embedded}" -DOUTPUT=${generated}/embedded.cpp
    -P cmake/write_embedded.cmake
  DEPENDS ${embedded} cmake/write_embedded.cmake
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Embedding kernels, studies and the report's scripts" VERBATIM)

# The commit is read at every build, so that results never name an earlier commit than the one built.
add_custom_target(twinkern_version
  COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION} -DOUTPUT=${generated}/version.cpp
    -P cmake/write_version.cmake
  BYPRODUCTS ${generated}/version.cpp
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Reading the commit" VERBATIM)

target_sources(twinkern_core PRIVATE ${generated}/embedded.cpp ${generated}/version.cpp)
add_dependencies(twinkern_core twinkern_version)
