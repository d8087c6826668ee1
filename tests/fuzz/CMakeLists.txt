# Built on request, by scripts/fuzz.
file(GLOB targets CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS targets)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE jvmpulse_exporter)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  jvmpulse_warnings(${name})
endforeach()
