/* Hoard.java's way to malloc, and to what malloc says of itself. */

#include <jni.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

/* Takes `count` chunks, and frees every other one if `shreds`. Only the first `written` bytes are touched. */
JNIEXPORT void JNICALL Java_Hoard_take(JNIEnv *env, jclass class, jint count, jint size, jint written,
                                       jboolean shreds) {
  void **chunks = malloc(count * sizeof(void *));
  for (int index = 0; index < count; ++index) chunks[index] = memset(malloc(size), 7, written);
  for (int index = 0; shreds && index + 1 < count; index += 2) free(chunks[index]);
}

JNIEXPORT void JNICALL Java_Hoard_trim(JNIEnv *env, jclass class) { malloc_trim(0); }

JNIEXPORT jlong JNICALL Java_Hoard_mallinfo(JNIEnv *env, jclass class, jint field) {
  const struct mallinfo2 totals = mallinfo2();
  return field == 0 ? totals.uordblks : field == 1 ? totals.fordblks : totals.hblkhd;
}
