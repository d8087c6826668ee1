# Defines jvmpulse_civetweb: the system's library, or a static one with TLS and IPv6 (docs/tls.md).
set(JVMPULSE_CIVETWEB_SOURCE "" CACHE PATH "civetweb's source, from scripts/fetch-civetweb; gives TLS and IPv6")
find_package(OpenSSL 3 REQUIRED)
find_package(Threads REQUIRED)

if(JVMPULSE_CIVETWEB_SOURCE)
  enable_language(C)
  add_library(jvmpulse_civetweb STATIC "${JVMPULSE_CIVETWEB_SOURCE}/src/civetweb.c")
  target_include_directories(jvmpulse_civetweb SYSTEM PUBLIC "${JVMPULSE_CIVETWEB_SOURCE}/include")
  target_compile_definitions(jvmpulse_civetweb
    PRIVATE USE_IPV6 NO_SSL_DL OPENSSL_API_3_0 NO_CGI NO_FILES USE_STACK_SIZE=262144
    INTERFACE JVMPULSE_HAS_TLS=true)
  target_compile_options(jvmpulse_civetweb PRIVATE -w)
  target_link_libraries(jvmpulse_civetweb PRIVATE OpenSSL::SSL Threads::Threads)
else()
  find_library(CIVETWEB_LIBRARY civetweb REQUIRED)
  add_library(jvmpulse_civetweb INTERFACE)
  target_compile_definitions(jvmpulse_civetweb INTERFACE JVMPULSE_HAS_TLS=false)
  target_link_libraries(jvmpulse_civetweb INTERFACE "${CIVETWEB_LIBRARY}" Threads::Threads)
endif()
target_link_libraries(jvmpulse_civetweb INTERFACE resolv)  # glibc's base64, which costs less to load than OpenSSL's
