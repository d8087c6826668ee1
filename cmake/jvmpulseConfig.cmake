# Gives jvmpulse::engines and jvmpulse::predictors and, where prometheus-cpp is installed, jvmpulse::prometheus.
include(CMakeFindDependencyMacro)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/jvmpulse_predictors.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/jvmpulse_engines.cmake)

find_package(prometheus-cpp QUIET)
if(prometheus-cpp_FOUND)
  include(${CMAKE_CURRENT_LIST_DIR}/jvmpulse_prometheus.cmake)
endif()
