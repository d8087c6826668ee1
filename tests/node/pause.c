// The process that holds a pod's namespaces.
#include <signal.h>
#include <unistd.h>

static void stop(int number) { _exit(number == SIGTERM ? 0 : 1); }

int main(void) {
  signal(SIGTERM, stop);
  signal(SIGCHLD, SIG_IGN);
  for (;;) pause();
}
