# `cpack` in the build folder makes a .deb. The component "service" belongs to the package alone, so that
# `cmake --install` writes nothing outside its prefix.
set(service_only COMPONENT service EXCLUDE_FROM_ALL)
install(FILES deploy/systemd/jvmpulse.service DESTINATION lib/systemd/system ${service_only})
install(FILES jvmpulse.example.yml DESTINATION /etc/jvmpulse RENAME jvmpulse.yml ${service_only})
install(FILES deploy/systemd/profiling.conf DESTINATION share/jvmpulse ${service_only})
install(DIRECTORY deploy/grafana deploy/prometheus DESTINATION share/jvmpulse ${service_only})
foreach(package libjs-dygraphs libprotozero-dev node-d3-hierarchy)  # compiled into the binary
  install(FILES /usr/share/doc/${package}/copyright DESTINATION share/doc/jvmpulse RENAME ${package}-license
    ${service_only})
endforeach()
if(JVMPULSE_CIVETWEB_SOURCE)
  install(FILES ${JVMPULSE_CIVETWEB_SOURCE}/LICENSE.md DESTINATION share/doc/jvmpulse RENAME civetweb-license
    ${service_only})
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_ALL exporter service)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_PACKAGE_CONTACT "jvmpulse" CACHE STRING "The Maintainer field of the .deb")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Runs beside a JVM with nothing loaded into it.")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "init-system-helpers, procps")  # procps has the unit's /bin/kill
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${PROJECT_SOURCE_DIR}/deploy/debian/)
include(CPack)
