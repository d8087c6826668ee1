#pragma once

#include <string>
#include <string_view>

namespace jvmpulse {

// Servers write requests into the names of their threads. This is the part of a name that may be shown.
//
// A name is cut where a URL, a path, an address, a query, key=value or SQL begins, and loses its ids and long
// numbers. Any other word passes while the name still reads as one identifier, such as
// "ledger-booking-clerk". After a space, a number or a word such as "user", only the words of a fixed list
// pass.
struct PublicName {
  std::string text;       // printable; may be empty
  bool was_cut = false;   // the name had more, and not only numbers
  bool is_common = true;  // it has only listed words
  bool is_numbered = false;
  // In "upload-alice-photos", the first word that is neither listed nor the first: at 7, of 5 bytes.
  std::size_t unknown_at = 0;
  std::size_t unknown_size = 0;
};

// `name` is printable. One that `may_be_cut` may end within a word, as the kernel's do.
PublicName public_name_of(std::string_view name, bool may_be_cut);

// Whether it holds something like a URL, a path, a host, a query, key=value or SQL.
bool holds_request_data(std::string_view name);

}  // namespace jvmpulse
