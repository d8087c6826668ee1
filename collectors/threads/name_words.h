#pragma once

#include <string_view>

namespace jvmpulse {

// What a run of letters and digits in a thread's name looks like.
enum class WordKind {
  kCommon,   // made of words that say what a thread does, such as "EventLoop"
  kSubject,  // a common one after which data tends to follow, such as "user"
  kUnknown,  // such as "ledger" or "alice"
  kRandom,   // an id or a token
};

// `word` does not end in a digit. One that `may_be_cut` is common if it begins like a common word.
WordKind kind_of_word(std::string_view word, bool may_be_cut);

// Whether `tail` could be the last few letters of common words.
bool ends_like_a_common_word(std::string_view tail);

}  // namespace jvmpulse
