# Defines jvmpulse_status_page: exporter/views/status/assets and the system's dygraphs, as two strings in the binary.
find_file(DYGRAPHS_SCRIPT dygraph.min.js PATHS /usr/share/javascript/dygraphs REQUIRED
  DOC "dygraphs 2, from libjs-dygraphs")
find_file(DYGRAPHS_LICENSE copyright PATHS /usr/share/doc/libjs-dygraphs NO_DEFAULT_PATH REQUIRED
  DOC "dygraphs' licence, which goes into the page")

# The contents of some files, joined. A change to any of them configures the build again.
function(jvmpulse_read_files result)
  set(joined "")
  foreach(path IN LISTS ARGN)
    file(READ ${path} content)
    string(APPEND joined "${content}")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(${result} "${joined}" PARENT_SCOPE)
endfunction()

block()
  set(assets ${PROJECT_SOURCE_DIR}/exporter/views/status/assets)
  file(GLOB styles CONFIGURE_DEPENDS ${assets}/styles/*.css)
  jvmpulse_read_files(style ${styles})
  jvmpulse_read_files(html ${assets}/page.html)
  jvmpulse_read_files(dygraphs_license ${DYGRAPHS_LICENSE})
  jvmpulse_read_files(dygraphs ${DYGRAPHS_SCRIPT})
  string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" dygraphs "${dygraphs}")
  # A script only declares things until the document has loaded, so their order does not matter.
  foreach(page live report)
    file(GLOB scripts CONFIGURE_DEPENDS ${assets}/common/*.js ${assets}/charts/*.js ${assets}/${page}/*.js)
    jvmpulse_read_files(script ${scripts})
    string(CONFIGURE "${html}" ${page}_html @ONLY)
  endforeach()
  configure_file(exporter/views/status/page.cpp.in status_page_html.cpp @ONLY)
endblock()

add_library(jvmpulse_status_page STATIC ${PROJECT_BINARY_DIR}/status_page_html.cpp)
target_include_directories(jvmpulse_status_page PRIVATE ${PROJECT_SOURCE_DIR})
