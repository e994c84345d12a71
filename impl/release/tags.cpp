#include "base/text.hpp"
#include "release/reading.hpp"

namespace weir::release {
namespace {

// "Ger.Eng.Sub" and "Sub Ita Eng" list subtitles, but "Ita Sub Eng" is Italian.
bool is_subtitle_language(const Tokens& tokens, int at) {
  const auto is_joined = [&](int next) { return !tokens[next].follows("|[]()"); };
  int before = at - 1, after = at + 1;
  while (tokens[before].is(Kind::language) && is_joined(before + 1)) --before;
  while (tokens[after].is(Kind::language) && is_joined(after)) ++after;
  if (tokens[before].is(Kind::subtitles) && is_joined(before + 1)) return true;
  return tokens[after].is(Kind::subtitles) && is_joined(after) && !tokens[after + 1].is(Kind::language);
}

// A sure term outranks a weak one, and otherwise the first one counts: "4K to 1080p".
void prefer(const Term*& best, const Term& term) {
  if (best == nullptr || (best->trust != Trust::sure && term.trust == Trust::sure)) best = &term;
}

}  // namespace

int start_of_tags(const Tokens& tokens, int earliest, int end) {
  while (end > earliest && tokens[end - 1].is_tag()) {
    const Token& token = tokens[end - 1];
    const bool is_in_list = tokens[end].is(Kind::language) || tokens[end - 2].is(Kind::language);
    if (token.term.trust == Trust::doubtful && !token.is_capitals() && !is_in_list && end - 1 > earliest) break;
    --end;
  }
  return end;
}

void read_tags(Reading& reading) {
  const Tokens& tokens = reading.tokens;
  Name& name = reading.name;
  // Between the numbers and the tags stands the episode's own title, as in "The French Mistake".
  const int from = start_of_tags(tokens, std::min(reading.numbers_end, reading.tags_at), reading.tags_at);
  const Term *resolution = nullptr, *source = nullptr, *codec = nullptr;
  bool follows_numbers = false;
  for (int at = start_of_tags(tokens, 1, reading.title_end); at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.is("v") && tokens[at + 1].is_number(1) && tokens[at + 1].is_glued() && !tokens[at + 2].is_glued()) {
      name.version = std::max(name.version, tokens[at + 1].number);
    }
    follows_numbers = token.is_tag() && (follows_numbers || at == reading.numbers_end);
    const bool is_loud = token.is_capitals() && token.text.size() > 2;
    if (at < reading.title_end && token.depth == 0 && (!is_loud || tokens[0].is_capitals())) continue;
    if (at < from && token.depth == 0 && !is_loud && !(follows_numbers && tokens[at + 1].is_tag())) continue;
    const Term& term = token.term;
    if (term.kind == Kind::resolution) prefer(resolution, term);
    if (term.kind == Kind::codec) prefer(codec, term);
    if (term.kind == Kind::source && term.value != "remux") prefer(source, term);
    if (term.kind == Kind::language && !is_subtitle_language(tokens, at)) name.languages.push_back(term.value);
    name.remux |= term.value == "remux";
    name.dual_audio |= term.value == "dual";
    name.multi_audio |= term.value == "multi" && !tokens[at + 1].is(Kind::subtitles);
  }
  if (resolution != nullptr) name.resolution = *parse_number<int>(resolution->value);
  if (codec != nullptr) name.codec = codec->value;
  name.source = source != nullptr ? *source_named(source->value) : name.remux ? Source::bluray : Source::unknown;
}

void read_revision(const Tokens& tokens, int title_end, Name& name) {
  for (int at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    name.proper |= at < title_end ? token.text == "PROPER" : token.is("proper");
    name.repack |= at < title_end ? token.text == "REPACK" : token.is("repack");
  }
}

}  // namespace weir::release
