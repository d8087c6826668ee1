find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

jvmpulse_layer(test_support SOURCES support/*.cpp
  LINKS jvmpulse_sources GTest::gmock nlohmann_json::nlohmann_json rapidcheck fmt::fmt)
target_compile_definitions(jvmpulse_test_support PRIVATE JVMPULSE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

function(jvmpulse_test_program name layer)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE jvmpulse_${layer} jvmpulse_test_support GTest::gtest_main)
  # Optimising test code only makes the build slow.
  target_compile_options(${name} PRIVATE -O0)
  jvmpulse_warnings(${name})
endfunction()

# The tests of one layer, as the program <layer>_test.
function(jvmpulse_tests layer)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCES;EXCEPT" "")
  jvmpulse_glob(sources ${arg_SOURCES} "${arg_EXCEPT}")
  jvmpulse_test_program(${layer}_test ${layer} ${sources})
  gtest_discover_tests(${layer}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 120)
endfunction()
target_compile_options(jvmpulse_test_support PRIVATE -O0)

jvmpulse_tests(predictors SOURCES predictors/*.cpp)
jvmpulse_tests(engines SOURCES collectors/engines/*.cpp)
jvmpulse_tests(sources SOURCES collectors/sources/*.cpp)
jvmpulse_tests(collectors SOURCES collectors/*.cpp EXCEPT "/collectors/(engines|sources)/")
jvmpulse_tests(exporter SOURCES exporter/*.cpp)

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
