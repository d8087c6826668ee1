#pragma once

#include <string>

namespace jvmpulse {

// Quantities as evidence and remedies write them.

std::string in_mebibytes(double bytes);               // "96 MiB"
std::string time_span(double seconds);                // "263 ms", "4.2 s", "12 minutes"
std::string heap_flag(double bytes);                  // "-Xmx192m"
std::string so_many(double count, const char* noun);  // "1 thread", "3 threads"

}  // namespace jvmpulse
