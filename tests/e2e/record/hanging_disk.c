// For LD_PRELOAD: each pwrite() hangs for as long as the file $HANG_WHILE exists.
#define _GNU_SOURCE
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t pwrite64(int file, const void* bytes, size_t size, off64_t offset) {
  while (access(getenv("HANG_WHILE"), F_OK) == 0) usleep(20000);
  return syscall(SYS_pwrite64, file, bytes, size, offset);
}
