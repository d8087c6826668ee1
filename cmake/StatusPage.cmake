# Defines jvmpulse_status_page: exporter/views/status/assets and the system's libraries, as strings in the binary.
find_file(DYGRAPHS_SCRIPT dygraph.min.js PATHS /usr/share/javascript/dygraphs REQUIRED
  DOC "dygraphs 2, from libjs-dygraphs")
find_file(DYGRAPHS_LICENSE copyright PATHS /usr/share/doc/libjs-dygraphs NO_DEFAULT_PATH REQUIRED
  DOC "dygraphs' licence, which goes into the page")
find_file(D3_HIERARCHY_SCRIPT d3-hierarchy.min.js PATHS /usr/share/nodejs/d3-hierarchy/dist REQUIRED
  DOC "d3-hierarchy, from node-d3-hierarchy")
find_file(D3_HIERARCHY_LICENSE copyright PATHS /usr/share/doc/node-d3-hierarchy NO_DEFAULT_PATH REQUIRED
  DOC "d3-hierarchy's licence, which goes into the page")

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

# A library as a script element, after a comment with its licence.
function(jvmpulse_embed_library result purpose script_path license_path)
  jvmpulse_read_files(license ${license_path})
  jvmpulse_read_files(script ${script_path})
  string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" script "${script}")
  set(${result} "<!-- ${purpose}\n\n${license}\n-->\n<script>\n${script}\n</script>\n" PARENT_SCOPE)
endfunction()

# Sets PAGE_html, with the scripts of its own folder and of the others that are named. A script only declares
# things until the document has loaded, so their order does not matter.
function(jvmpulse_make_page page libraries)
  set(assets ${PROJECT_SOURCE_DIR}/exporter/views/status/assets)
  file(GLOB styles CONFIGURE_DEPENDS ${assets}/styles/*.css)
  jvmpulse_read_files(style ${styles})
  set(patterns common ${ARGN} ${page})
  list(TRANSFORM patterns REPLACE ".+" "${assets}/\\0/*.js")
  file(GLOB scripts CONFIGURE_DEPENDS ${patterns})
  jvmpulse_read_files(script ${scripts})
  jvmpulse_read_files(html ${assets}/page.html)
  string(CONFIGURE "${html}" html @ONLY)
  set(${page}_html "${html}" PARENT_SCOPE)
endfunction()

block()
  jvmpulse_embed_library(dygraphs "The charts are drawn by dygraphs." ${DYGRAPHS_SCRIPT} ${DYGRAPHS_LICENSE})
  jvmpulse_embed_library(d3 "Flame graphs are laid out by d3-hierarchy." ${D3_HIERARCHY_SCRIPT}
    ${D3_HIERARCHY_LICENSE})
  jvmpulse_make_page(live "${dygraphs}${d3}" charts evidence history)
  jvmpulse_make_page(record "${dygraphs}${d3}" charts evidence history)
  jvmpulse_make_page(report "${dygraphs}" charts)
  jvmpulse_make_page(profile "${d3}" evidence)
  configure_file(exporter/views/status/page.cpp.in status_page_html.cpp @ONLY)
endblock()

add_library(jvmpulse_status_page STATIC ${PROJECT_BINARY_DIR}/status_page_html.cpp)
target_include_directories(jvmpulse_status_page PRIVATE ${PROJECT_SOURCE_DIR})
