# Debian's hardening flags, and a section for each function so that the linker can drop those that nothing calls.
set(release_flags -D_FORTIFY_SOURCE=2 -fstack-protector-strong -fstack-clash-protection -ffunction-sections
  -fdata-sections)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  list(APPEND release_flags -mbranch-protection=standard)
  add_compile_options(-ffp-contract=off)  # a fused multiply-add would round figures differently than on amd64
  add_compile_options(-Wno-psabi)  # notes on a change in GCC 10
endif()
add_compile_options("$<$<CONFIG:Release>:-U_FORTIFY_SOURCE;${release_flags}>")

# Makes a program one file that needs no library, and still loads at a random address.
function(jvmpulse_link_statically target)
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")  # the sanitizers need the dynamic loader
    return()
  endif()
  target_link_options(${target} PRIVATE -static-pie LINKER:-z,relro,-z,now,--gc-sections,-Map=${target}.map)
  # Relocations are read at each start, and packed they take a page or two in place of half a megabyte.
  include(CheckLinkerFlag)
  check_linker_flag(CXX "LINKER:--fatal-warnings,-z,pack-relative-relocs" LINKER_PACKS_RELOCATIONS)
  if(LINKER_PACKS_RELOCATIONS)
    target_link_options(${target} PRIVATE LINKER:-z,pack-relative-relocs)
  endif()
  set_target_properties(${target} PROPERTIES CXX_LINKER_LAUNCHER ${PROJECT_SOURCE_DIR}/cmake/link-quietly)
endfunction()
