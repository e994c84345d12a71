#pragma once

#include "release/name.hpp"
#include "release/tokens.hpp"

// The steps of the parser. A name is a title, then numbers, then tags, and a group at either end.
namespace weir::release {

// Inside the title these are only flags when in capitals, so that "A Proper Villain" is no PROPER.
void read_revision(const Tokens& tokens, int title_end, Name& name);

// The positions count tokens.
struct Reading {
  const Tokens& tokens;
  Name& name;
  bool is_fansub = false;  // it begins with [Group]
  bool is_dated = false;   // it began with the day of its broadcast
  int tags_at = 0;         // the first sure tag, else the end
  int title_end = 0;
  int numbers_end = 0;
  std::size_t glued_letters = 0;  // of the title, in the token at title_end: ShowS01E05
};

// Season, episodes, absolute numbers, air date and year. Sets title_end and numbers_end.
void read_numbers(Reading& reading);
void read_tags(Reading& reading);
// Where the run of tags that ends before `end` begins. It does not begin before `earliest`.
int start_of_tags(const Tokens& tokens, int earliest, int end);
std::string read_title(const Reading& reading);
std::string read_trailing_group(const Reading& reading);

}  // namespace weir::release
