# Built on request, by scripts/fuzz.
file(GLOB targets CONFIGURE_DEPENDS *_fuzz.cpp)
foreach(source IN LISTS targets)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE jvmpulse_exporter)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  jvmpulse_warnings(${name})
endforeach()
target_compile_definitions(stacks_fuzz PRIVATE JVMPULSE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# For tests/data/stacks/record.py.
add_executable(record_jvm EXCLUDE_FROM_ALL record_jvm.cpp)
target_link_libraries(record_jvm PRIVATE jvmpulse_hotspot ZLIB::ZLIB)
jvmpulse_warnings(record_jvm)
