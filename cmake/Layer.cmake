# Off for those who only build: a newer compiler or library must not stop them.
option(JVMPULSE_WERROR "Treat compiler warnings as errors" OFF)

# Parsing the libraries' headers is most of a build, and this does it once for each layer.
option(JVMPULSE_WHOLE_LAYERS "Compile each layer as one unit: the fastest from scratch, the slowest after an edit" OFF)
if(JVMPULSE_WHOLE_LAYERS)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

function(jvmpulse_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion $<$<BOOL:${JVMPULSE_WERROR}>:-Werror>)
  # Designated initialisers leave the other members at their defaults on purpose.
  target_compile_options(${target} PRIVATE -Wno-missing-field-initializers)
endfunction()

# The files that match a glob, in subfolders too, less those that match a regular expression.
function(jvmpulse_glob result glob except)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${glob})
  if(except)
    list(FILTER files EXCLUDE REGEX ${except})
  endif()
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# One layer of the architecture, as the static library jvmpulse_<name>.
function(jvmpulse_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCES;EXCEPT" "LINKS")
  jvmpulse_glob(sources ${arg_SOURCES} "${arg_EXCEPT}")
  add_library(jvmpulse_${name} STATIC ${sources})
  target_include_directories(jvmpulse_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_features(jvmpulse_${name} PUBLIC cxx_std_20)
  target_link_libraries(jvmpulse_${name} PUBLIC ${arg_LINKS})
  jvmpulse_warnings(jvmpulse_${name})
endfunction()
