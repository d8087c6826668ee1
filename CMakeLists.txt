cmake_minimum_required(VERSION 3.25)
# A tick runs once a second on cold caches, so smaller code is faster code. It also compiles sooner.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags of a release build")
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags of a release build")
project(jvmpulse VERSION 0.2.0 DESCRIPTION "Prometheus exporter for a JVM's CPU, threads and GC" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(BUILD_TESTING "Build the tests" ON)
option(JVMPULSE_LIBRARY "Build the CMake package of the engines and predictors" ON)
option(CMAKE_UNITY_BUILD "Compile sources in batches: several times faster from scratch" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20)

include(GNUInstallDirs)
include(cmake/Static.cmake)
include(cmake/Libraries.cmake)
include(cmake/Layer.cmake)
include(cmake/StatusPage.cmake)

# Each layer links only those before it, and scripts/check-layers holds its includes to the same order.
jvmpulse_layer(base SOURCES base/*.cpp LINKS libs::fmt libs::utf8proc)
jvmpulse_layer(predictors SOURCES predictors/*.cpp)
jvmpulse_layer(engines SOURCES engines/*.cpp LINKS Threads::Threads)
jvmpulse_layer(linux SOURCES sources/linux/*.cpp LINKS jvmpulse_base Threads::Threads)
jvmpulse_layer(jvm SOURCES sources/jvm/*.cpp LINKS jvmpulse_linux nlohmann_json::nlohmann_json libs::expat libs::re2)
jvmpulse_layer(hotspot SOURCES sources/hotspot/*.cpp LINKS jvmpulse_jvm)
jvmpulse_layer(model SOURCES model/*.cpp LINKS jvmpulse_hotspot jvmpulse_engines jvmpulse_predictors)
jvmpulse_layer(collectors SOURCES collectors/*.cpp LINKS jvmpulse_model libs::re2)
jvmpulse_layer(findings SOURCES findings/*.cpp LINKS jvmpulse_collectors)
jvmpulse_layer(exporter SOURCES exporter/*.cpp EXCEPT "/exporter/main\\.cpp$"
  LINKS jvmpulse_findings jvmpulse_status_page CLI11::CLI11 nlohmann_json::nlohmann_json libs::civetweb libs::crypt
        libs::event_extra libs::event_openssl libs::prometheus libs::re2 libs::spdlog libs::sqlite3
        libs::ssl libs::utf8proc libs::yaml-cpp libs::z
        resolv)  # for glibc's base64
target_include_directories(jvmpulse_exporter SYSTEM PUBLIC ${PROTOZERO_INCLUDE_DIR})
target_compile_definitions(jvmpulse_collectors PUBLIC JVMPULSE_VERSION="${PROJECT_VERSION}")

add_executable(jvmpulse exporter/main.cpp)
target_link_libraries(jvmpulse PRIVATE jvmpulse_exporter)
jvmpulse_link_statically(jvmpulse)
jvmpulse_warnings(jvmpulse)
install(TARGETS jvmpulse COMPONENT exporter)
install(FILES deploy/man/jvmpulse.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT exporter)
set(share ${CMAKE_INSTALL_DATADIR})
install(FILES deploy/completion/jvmpulse.bash DESTINATION ${share}/bash-completion/completions RENAME jvmpulse
  COMPONENT exporter)
install(FILES deploy/completion/jvmpulse.fish DESTINATION ${share}/fish/vendor_completions.d COMPONENT exporter)
install(FILES deploy/completion/_jvmpulse DESTINATION ${share}/zsh/site-functions COMPONENT exporter)
if(JVMPULSE_LIBRARY)
  include(cmake/Package.cmake)
endif()

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
