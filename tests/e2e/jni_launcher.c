// Starts a JVM through JNI with the options in $OPTIONS, one a line, and listens on a loopback port.
// Its first thread ends once a line comes on standard input.

#include <arpa/inet.h>
#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *run_java(void *unused) {
  JavaVMOption options[16] = {0};
  JavaVMInitArgs arguments = {.version = JNI_VERSION_1_8, .options = options};
  for (char *line = strtok(strdup(getenv("OPTIONS")), "\n"); line; line = strtok(NULL, "\n"))
    options[arguments.nOptions++].optionString = line;
  JavaVM *vm;
  JNIEnv *env;
  if (JNI_CreateJavaVM(&vm, (void **)&env, &arguments) != JNI_OK) exit(1);
  jclass system = (*env)->FindClass(env, "java/lang/System");
  (*env)->CallStaticVoidMethod(env, system, (*env)->GetStaticMethodID(env, system, "gc", "()V"));
  puts("ready");
  fflush(stdout);
  for (;;) pause();
  return unused;
}

int main(void) {
  const struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  const int server = socket(AF_INET, SOCK_STREAM, 0);
  if (bind(server, (const struct sockaddr *)&address, sizeof address) != 0 || listen(server, 8) != 0) return 1;
  pthread_t thread;
  pthread_create(&thread, NULL, run_java, NULL);
  getchar();
  pthread_exit(NULL);
}
