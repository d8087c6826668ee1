find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)
add_compile_options("$<$<CONFIG:Release>:SHELL:-U _FORTIFY_SOURCE>")  # it needs optimisation

jvmpulse_layer(test_support SOURCES support/*.cpp
  LINKS jvmpulse_hotspot GTest::gmock nlohmann_json::nlohmann_json rapidcheck libs::fmt)
target_compile_definitions(jvmpulse_test_support PRIVATE JVMPULSE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

function(jvmpulse_test_program name layer)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE jvmpulse_${layer} jvmpulse_test_support GTest::gtest_main)
  # Optimising test code only makes the build slow.
  target_compile_options(${name} PRIVATE -O0)
  jvmpulse_warnings(${name})
endfunction()

# The tests in some folders, as the program <name>_test, which links `layer`.
function(jvmpulse_tests name layer)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE globs)
  jvmpulse_glob(sources "${globs}" "")
  jvmpulse_test_program(${name}_test ${layer} ${sources})
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 120)
endfunction()
target_compile_options(jvmpulse_test_support PRIVATE -O0)

jvmpulse_tests(predictors predictors predictors)
jvmpulse_tests(engines engines engines)
jvmpulse_tests(sources hotspot base sources)
target_link_libraries(sources_test PRIVATE libs::z)
# These take their plugins from the exporter's table.
jvmpulse_tests(collectors exporter collectors findings)
jvmpulse_tests(exporter exporter exporter)

# The examples of the architecture page, for findings/architecture_examples_test.cpp.
jvmpulse_read_files(architecture ${PROJECT_SOURCE_DIR}/docs/development/architecture.md)
foreach(example judge rule test metric collector task)
  if(NOT architecture MATCHES "<!-- compiled: ${example} -->\n```cpp\n(([^`]|`[^`])*)```")
    message(FATAL_ERROR "docs/development/architecture.md lacks the example '${example}'")
  endif()
  set(code "${CMAKE_MATCH_1}")
  file(CONFIGURE OUTPUT examples/${example}.inc CONTENT "@code@" @ONLY)
endforeach()
target_include_directories(collectors_test PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# For ThreadSanitizer: only the files that have a suite whose name ends in Concurrent.
if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  jvmpulse_glob(sources *_test.cpp "")
  foreach(source IN LISTS sources)
    file(STRINGS ${source} suites REGEX "^TEST(_F)?\\([A-Za-z0-9]*Concurrent,")
    if(suites)
      list(APPEND concurrent_sources ${source})
    endif()
  endforeach()
  jvmpulse_test_program(concurrent_test exporter ${concurrent_sources})
endif()

add_subdirectory(bench)
add_subdirectory(fuzz)
