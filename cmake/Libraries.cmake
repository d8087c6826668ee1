# Every library, as a static target libs::NAME. Most are Debian's archives. Those of which Debian has only a shared
# library are compiled from its source packages, and only the files that jvmpulse uses.
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_builder.hpp REQUIRED)

function(jvmpulse_archive name)
  find_library(${name}_ARCHIVE lib${name}.a REQUIRED)
  add_library(libs::${name} STATIC IMPORTED)
  set_target_properties(libs::${name} PROPERTIES IMPORTED_LOCATION ${${name}_ARCHIVE} INTERFACE_LINK_LIBRARIES "${ARGN}")
endfunction()

jvmpulse_archive(crypt)
jvmpulse_archive(expat)
jvmpulse_archive(sqlite3 m)
jvmpulse_archive(utf8proc)
jvmpulse_archive(yaml-cpp)
jvmpulse_archive(z)
jvmpulse_archive(zstd)
jvmpulse_archive(crypto libs::z libs::zstd Threads::Threads)
jvmpulse_archive(ssl libs::crypto)
jvmpulse_archive(event_core)
jvmpulse_archive(event_extra libs::event_core)
jvmpulse_archive(event_openssl libs::event_core libs::ssl)

# Debian 13's RE2 needs Abseil. Its pkg-config file takes half a minute to say which parts, so the linker picks them.
jvmpulse_archive(re2 Threads::Threads)
cmake_path(GET re2_ARCHIVE PARENT_PATH archive_folder)
file(GLOB abseil ${archive_folder}/libabsl_*.a)
if(abseil)
  list(JOIN abseil "," abseil)
  target_link_libraries(libs::re2 INTERFACE "$<LINK_GROUP:RESCAN,${abseil}>")
endif()

set(JVMPULSE_SOURCES ${PROJECT_BINARY_DIR}/debian-sources CACHE PATH "Where Debian's source packages are unpacked")
set(JVMPULSE_CIVETWEB_SOURCE "" CACHE PATH "civetweb's source, in place of Debian's")
set(source_packages fmtlib prometheus-cpp spdlog)
set(civetweb_source ${JVMPULSE_CIVETWEB_SOURCE})
if(NOT civetweb_source)
  list(APPEND source_packages civetweb)
  set(civetweb_source ${JVMPULSE_SOURCES}/civetweb)
endif()
execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/fetch-sources ${JVMPULSE_SOURCES} ${source_packages}
  RESULT_VARIABLE fetch_failed)
if(fetch_failed)
  message(FATAL_ERROR "Cannot fetch Debian's sources. To do without, see docs/install.md#other-systems-or-no-network")
endif()

function(jvmpulse_compiled_library name folder)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${ARGN})
  add_library(libs::${name} ALIAS ${name})
  target_compile_options(${name} PRIVATE -w)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # not ours to lint
endfunction()

# These two use the installed headers, as Debian's shared libraries would.
function(jvmpulse_use_headers name installed)
  target_compile_definitions(${name} PUBLIC $<TARGET_PROPERTY:${installed},INTERFACE_COMPILE_DEFINITIONS>)
  target_include_directories(${name} SYSTEM PUBLIC $<TARGET_PROPERTY:${installed},INTERFACE_INCLUDE_DIRECTORIES>)
endfunction()
jvmpulse_compiled_library(fmt ${JVMPULSE_SOURCES}/fmtlib/src format.cc)
jvmpulse_use_headers(fmt fmt::fmt)
jvmpulse_compiled_library(spdlog ${JVMPULSE_SOURCES}/spdlog/src spdlog.cpp async.cpp color_sinks.cpp stdout_sinks.cpp)
jvmpulse_use_headers(spdlog spdlog::spdlog)
target_link_libraries(spdlog PUBLIC libs::fmt Threads::Threads)

jvmpulse_compiled_library(prometheus ${JVMPULSE_SOURCES}/prometheus-cpp/core/src serializer.cc text_serializer.cc)
file(CONFIGURE OUTPUT include/prometheus/detail/core_export.h CONTENT "#define PROMETHEUS_CPP_CORE_EXPORT\n")
target_include_directories(prometheus SYSTEM
  PUBLIC ${JVMPULSE_SOURCES}/prometheus-cpp/core/include ${PROJECT_BINARY_DIR}/include)

# Debian's own build of it has no IPv6, and cannot use OpenSSL 3.
jvmpulse_compiled_library(civetweb ${civetweb_source}/src civetweb.c)
target_include_directories(civetweb SYSTEM PUBLIC ${civetweb_source}/include)
# Its buffers lie on the stacks of many workers, where each page stays resident once it has been used.
target_compile_definitions(civetweb
  PRIVATE USE_IPV6 NO_SSL_DL OPENSSL_API_3_0 NO_CGI NO_FILES USE_STACK_SIZE=262144 MG_BUF_LEN=1024)
# How often its listening thread wakes for nothing. More than the timeout of a request would lengthen that.
target_compile_definitions(civetweb PRIVATE SOCKET_TIMEOUT_QUANTUM=5000)
target_compile_options(civetweb PRIVATE $<$<C_COMPILER_ID:GNU>:-fconserve-stack>)
target_link_libraries(civetweb PRIVATE libs::ssl Threads::Threads)
