#pragma once

namespace jvmpulse {

// Gives the kernel back the pages of the calling thread's stack that lie beyond the present call.
void release_spare_stack();

}  // namespace jvmpulse
