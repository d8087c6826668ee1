cmake_minimum_required(VERSION 3.25)
# A tick runs once a second on cold caches, so smaller code is faster code. It also compiles sooner.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags of a release build")
project(jvmpulse VERSION 0.2.0 DESCRIPTION "Prometheus exporter for a JVM's CPU, threads and GC" LANGUAGES CXX)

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
option(CMAKE_UNITY_BUILD "Compile sources in batches: several times faster from scratch" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20)

include(GNUInstallDirs)
include(cmake/Civetweb.cmake)
include(cmake/Layer.cmake)
include(cmake/StatusPage.cmake)

find_package(CLI11 REQUIRED)
find_package(EXPAT REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(prometheus-cpp REQUIRED)
find_package(spdlog REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_builder.hpp REQUIRED)
find_library(RE2_LIBRARY re2 REQUIRED)  # its pkg-config file takes half a minute to resolve on Debian 13
find_library(NCURSES_LIBRARY ncursesw REQUIRED)
find_library(TINFO_LIBRARY tinfo REQUIRED)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)

# Each layer links only those before it, and scripts/check-layers holds its includes to the same order.
jvmpulse_layer(base SOURCES base/*.cpp LINKS fmt::fmt PkgConfig::UTF8PROC)
jvmpulse_layer(predictors SOURCES predictors/*.cpp)
jvmpulse_layer(engines SOURCES engines/*.cpp LINKS Threads::Threads)
jvmpulse_layer(linux SOURCES sources/linux/*.cpp LINKS jvmpulse_base Threads::Threads)
jvmpulse_layer(jvm SOURCES sources/jvm/*.cpp LINKS jvmpulse_linux EXPAT::EXPAT nlohmann_json::nlohmann_json
  ${RE2_LIBRARY})
jvmpulse_layer(hotspot SOURCES sources/hotspot/*.cpp LINKS jvmpulse_jvm)
jvmpulse_layer(model SOURCES model/*.cpp LINKS jvmpulse_hotspot jvmpulse_engines jvmpulse_predictors)
jvmpulse_layer(collectors SOURCES collectors/*.cpp LINKS jvmpulse_model ${RE2_LIBRARY})
jvmpulse_layer(findings SOURCES findings/*.cpp LINKS jvmpulse_collectors)
# Apart, so that a build that never calls it does not load OpenSSL.
jvmpulse_layer(tls SOURCES exporter/http/tls/*.cpp LINKS OpenSSL::SSL fmt::fmt)
target_link_options(jvmpulse_tls INTERFACE LINKER:--as-needed)
jvmpulse_layer(exporter SOURCES exporter/*.cpp EXCEPT "/exporter/(main\\.cpp$|http/tls/)"
  LINKS jvmpulse_findings prometheus-cpp::core CLI11::CLI11 nlohmann_json::nlohmann_json spdlog::spdlog
        yaml-cpp SQLite::SQLite3 ZLIB::ZLIB jvmpulse_civetweb jvmpulse_status_page jvmpulse_tls crypt
        PkgConfig::UTF8PROC ${RE2_LIBRARY} ${NCURSES_LIBRARY} ${TINFO_LIBRARY})
target_include_directories(jvmpulse_exporter SYSTEM PUBLIC ${PROTOZERO_INCLUDE_DIR})
target_compile_definitions(jvmpulse_collectors PUBLIC JVMPULSE_VERSION="${PROJECT_VERSION}")

add_executable(jvmpulse exporter/main.cpp)
target_link_libraries(jvmpulse PRIVATE jvmpulse_exporter)
jvmpulse_warnings(jvmpulse)
install(TARGETS jvmpulse COMPONENT exporter)
include(cmake/Package.cmake)
include(cmake/Deb.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
