#include <malloc.h>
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
  return jvmpulse::run_command_line(count, arguments);
}
