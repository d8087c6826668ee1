#include <malloc.h>
#include <nss.h>
#include <openssl/crypto.h>
#include <sys/resource.h>

#include "exporter/commands/command_line.h"

int main(int count, char** arguments) {
  // Otherwise each of the server's threads would keep a heap of its own.
  ::mallopt(M_ARENA_MAX, 1);  // NOLINT(concurrency-mt-unsafe): no other thread runs yet
  // Threads are read three times faster through descriptors that stay open.
  if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &files);
  }
  // A static binary cannot load the host's shared objects, which nsswitch.conf and openssl.cnf may name.
  // These two ways to find a host are built into glibc.
  ::__nss_configure_lookup("hosts", "files dns");
  ::OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
  return jvmpulse::run_command_line(count, arguments);
}
