# The engines, the predictors and their Collectable as a CMake package, in the install component `library`.
include(CMakePackageConfigHelpers)
find_package(prometheus-cpp REQUIRED)

jvmpulse_layer(prometheus SOURCES library/*.cpp LINKS jvmpulse_engines jvmpulse_predictors prometheus-cpp::core)
# The Collectable writes its series with the collector's own code, but needs none of the collectors' libraries.
target_sources(jvmpulse_prometheus PRIVATE
  collectors/gc/copy_scan/copy_scan_series.cpp collectors/forecast_series.cpp model/report.cpp)
# Installed headers share one folder, so they include each other by bare name.
target_include_directories(jvmpulse_prometheus PRIVATE engines predictors)

# So that building the binary alone, as `./dev run` does, is enough for `cmake --install`.
add_dependencies(jvmpulse jvmpulse_prometheus)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/jvmpulse)

foreach(part engines predictors prometheus)
  # A runtime is often a shared object.
  set_target_properties(jvmpulse_${part} PROPERTIES EXPORT_NAME ${part} POSITION_INDEPENDENT_CODE ON)
  install(TARGETS jvmpulse_${part} EXPORT ${part} COMPONENT library
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${part} NAMESPACE jvmpulse:: FILE jvmpulse_${part}.cmake DESTINATION ${package_dir}
    COMPONENT library)
endforeach()

install(DIRECTORY engines/ predictors/ library/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/jvmpulse
  COMPONENT library FILES_MATCHING PATTERN "*.h")

write_basic_package_version_file(jvmpulseConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/jvmpulseConfig.cmake ${PROJECT_BINARY_DIR}/jvmpulseConfigVersion.cmake
  DESTINATION ${package_dir} COMPONENT library)
