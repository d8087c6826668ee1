find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

jvmpulse_layer(test_support SOURCES support/*.cpp
  LINKS jvmpulse_sources GTest::gmock nlohmann_json::nlohmann_json rapidcheck fmt::fmt)
target_compile_definitions(jvmpulse_test_support PRIVATE JVMPULSE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# The tests of one layer, as the program <layer>_test.
function(jvmpulse_tests layer)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCES;EXCEPT" "")
  jvmpulse_glob(sources ${arg_SOURCES} "${arg_EXCEPT}")
  add_executable(${layer}_test ${sources})
  target_link_libraries(${layer}_test PRIVATE jvmpulse_${layer} jvmpulse_test_support GTest::gtest_main)
  # Optimising test code only makes the build slow.
  target_compile_options(${layer}_test PRIVATE -O0)
  jvmpulse_warnings(${layer}_test)
  gtest_discover_tests(${layer}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()
target_compile_options(jvmpulse_test_support PRIVATE -O0)

jvmpulse_tests(predictors SOURCES predictors/*.cpp)
jvmpulse_tests(engines SOURCES collectors/engines/*.cpp)
jvmpulse_tests(sources SOURCES collectors/sources/*.cpp)
jvmpulse_tests(collectors SOURCES collectors/*.cpp EXCEPT "/collectors/(engines|sources)/")
jvmpulse_tests(exporter SOURCES exporter/*.cpp)

add_subdirectory(bench)
add_subdirectory(fuzz)
