#include "release/terms.hpp"

#include <deque>
#include <unordered_map>

#include "base/text.hpp"

namespace weir::release {
namespace {

// A spelling in lower case has the trust of its row. One that is Capitalised is doubtful, and one in CAPITALS counts
// only so. Separators are left out: "webdl" also stands for WEB-DL and "web dl".
struct Row {
  Term term;
  std::string_view spellings;
};

constexpr Row sure(Kind kind, std::string_view value, std::string_view words) {
  return {{kind, Trust::sure, value}, words};
}
constexpr Row weak(Kind kind, std::string_view value, std::string_view words) {
  return {{kind, Trust::weak, value}, words};
}
constexpr Row language(std::string_view name, std::string_view words) { return weak(Kind::language, name, words); }

constexpr Row rows[] = {
    weak(Kind::season, "", "s se season seasons saison stagione temporada staffel seizoen sezon säsong сезон Сезон"),
    weak(Kind::episode, "",
         "e ep eps episode episodes episodio épisode episódio afl aflevering folge capitulo capítulo "
         "odcinek avsnitt серия серии серія серії"),
    weak(Kind::episode_after, "", "blm bolum bölüm"),
    weak(Kind::part, "", "part pt vol volume"),
    weak(Kind::numeral, "1", "one"),
    weak(Kind::numeral, "2", "two"),
    weak(Kind::numeral, "3", "three"),
    weak(Kind::numeral, "4", "four"),
    weak(Kind::numeral, "5", "five"),
    weak(Kind::numeral, "6", "six"),
    weak(Kind::numeral, "7", "seven"),
    weak(Kind::numeral, "8", "eight"),
    weak(Kind::numeral, "9", "nine"),
    weak(Kind::month, "1", "jan january"),
    weak(Kind::month, "2", "feb february"),
    weak(Kind::month, "3", "mar march"),
    weak(Kind::month, "4", "apr april"),
    weak(Kind::month, "5", "may"),
    weak(Kind::month, "6", "jun june"),
    weak(Kind::month, "7", "jul july"),
    weak(Kind::month, "8", "aug august"),
    weak(Kind::month, "9", "sep sept september"),
    weak(Kind::month, "10", "oct october"),
    weak(Kind::month, "11", "nov november"),
    weak(Kind::month, "12", "dec december"),

    sure(Kind::resolution, "360", "360p"),
    sure(Kind::resolution, "480", "480p 480i"),
    sure(Kind::resolution, "540", "540p"),
    sure(Kind::resolution, "576", "576p 576i"),
    sure(Kind::resolution, "720", "720p 720i 960p"),
    sure(Kind::resolution, "1080", "1080p 1080i 1080p10 1080p50 1080p60 4kto1080p"),
    sure(Kind::resolution, "1440", "1440p"),
    sure(Kind::resolution, "2160", "2160p"),
    sure(Kind::resolution, "4320", "4320p"),
    weak(Kind::resolution, "1080", "fhd fullhd"),
    weak(Kind::resolution, "2160", "4k uhd"),

    sure(Kind::source, "cam", "camrip hdcam hdts telesync telecine hdtc CAM TS"),
    sure(Kind::source, "tv", "hdtv uhdtv pdtv sdtv tvrip hdtvrip satrip dvbrip dsrip rawhd"),
    weak(Kind::source, "tv", "dsr dvb"),
    sure(Kind::source, "dvd", "dvdrip dvdr dvd5 dvd9 dvdscr dvdmux dvdremux xvidvd"),
    weak(Kind::source, "dvd", "dvd ntsc Pal"),
    sure(Kind::source, "webrip", "webrip webmux webdlrip webcap"),
    sure(Kind::source, "webdl",
         "webdl webdlmux webhd webuhd amazonhd amazonsd amazonuhd netflixhd netflixuhd ituneshd "
         "maxdomehd hbomaxhd disneyhd"),
    weak(Kind::source, "webdl", "web dlmux"),
    sure(Kind::source, "bluray", "bluray bdrip brrip bdmux brmux bdlight bdmv bdiso bd25 bd50 uhdbd hddvd"),
    weak(Kind::source, "bluray", "bd"),
    sure(Kind::source, "remux", "remux bdremux uhdremux"),

    sure(Kind::codec, "h264", "x264 h264"),
    weak(Kind::codec, "h264", "avc"),
    sure(Kind::codec, "h265", "x265 h265 hevc"),
    sure(Kind::codec, "h266", "x266 h266"),
    weak(Kind::codec, "h266", "vvc"),
    weak(Kind::codec, "av1", "av1"),
    weak(Kind::codec, "vp9", "vp9"),
    sure(Kind::codec, "vc1", "vc1"),
    sure(Kind::codec, "xvid", "xvid"),
    sure(Kind::codec, "divx", "divx"),
    sure(Kind::codec, "mpeg2", "mpeg2"),

    weak(Kind::proper, "", "proper"),
    weak(Kind::repack, "", "repack"),
    weak(Kind::subtitles, "", "sub subs subbed subtitle subtitles"),
    sure(Kind::other, "",
         "aac ac3 eac3 ddp dts dtshd dtshdma dtsma dtses dtsx truehd flac mp3 8bit 10bit 10bits 12bit 24bit "
         "hi10p hdr10 hdr10plus dolbyvision hdrip amzn dsnp hmax atvp vostfr"),
    sure(Kind::other, "dual", "dualaudio"),
    weak(Kind::other, "dual", "dual dl"),
    weak(Kind::other, "multi", "multi ML"),
    weak(Kind::other, "",
         "dd opus atmos dolby lpcm pcm mp2 hdr sdr dv dovi hd sd ws hq mkv mp4 avi nf hulu ma audio dub dubbed "
         "lek complete completa batch internal rerip extended unrated uncut remastered imax hybrid "
         "multisub multisubs esub esubs nlsub nlsubs softsubs hardsub subfrench ova ovd oad ncop nced "
         "miniserie miniseries 3d Limited Real Special Rip VO"),

    language("Arabic", "arabic Ara"),
    language("Azerbaijani", "azerbaijani azerbaijan"),
    language("Bengali", "bengali"),
    language("Bosnian", "bosnian"),
    language("Bulgarian", "bulgarian bgaudio Bul BG"),
    language("Catalan", "catalan catalán català Cat"),
    language("Chinese", "chinese cantonese mandarin chs cht big5 Chi ZH"),
    language("Croatian", "croatian hrv"),
    language("Czech", "czech cze CZ"),
    language("Danish", "danish dansk Dan DK"),
    language("Dutch", "dutch nld Dut NL"),
    language("English", "english ingles inglés inglês eng Ing EN"),
    language("Estonian", "estonian"),
    language("Finnish", "finnish FIN FI"),
    language("Flemish", "flemish"),
    language("French", "french truefrench français francais fre fra vf vf2 vff vfq vfi FR"),
    language("Georgian", "georgian Geo KA"),
    language("German", "german deutsch swissgerman gerdub ger deu DE"),
    language("Greek", "greek gre"),
    language("Hebrew", "hebrew hebdub heb"),
    language("Hindi", "hindi Hin"),
    language("Hungarian", "hungarian hundub Hun HU"),
    language("Icelandic", "icelandic"),
    language("Indonesian", "indonesian"),
    language("Italian", "italian italiano ita"),
    language("Japanese", "japanese jap jpn JA JP"),
    language("Kannada", "kannada"),
    language("Korean", "korean kor KO"),
    language("Latvian", "latvian Lat Lav LV"),
    language("Lithuanian", "lithuanian LIT LT"),
    language("Macedonian", "macedonian"),
    language("Malayalam", "malayalam"),
    language("Marathi", "marathi"),
    language("Norwegian", "norwegian norsk NOR"),
    language("Persian", "persian farsi"),
    language("Polish", "polish pldub dubpl pllek lekpl Pol PL"),
    language("Portuguese", "portuguese português Por"),
    language("PortugueseBrazil", "brazilian dublado ptbr"),
    language("Romanian", "romanian rodubbed RO"),
    language("Romansh", "romansh romansch rumantsch"),
    language("Russian", "russian rus RU"),
    language("Serbian", "serbian srp"),
    language("Slovak", "slovak slk SK"),
    language("Slovenian", "slovenian slv"),
    language("Spanish", "spanish español espanol castellano esp Spa ES"),
    language("SpanishLatino", "latino"),
    language("Swedish", "swedish svenska swe SV"),
    language("Tagalog", "tagalog"),
    language("Tamil", "tamil"),
    language("Telugu", "telugu"),
    language("Thai", "thai"),
    language("Turkish", "turkish tur TR"),
    language("Ukrainian", "ukrainian ukr xukr UA"),
    language("Urdu", "urdu"),
    language("Uzbek", "uzbek uzbekistan"),
    language("Vietnamese", "vietnamese Vie"),
};

class Vocabulary {
 public:
  Vocabulary() {
    for (const auto& [term, spellings] : rows) {
      for (const std::string_view spelling : split(spellings, ' ')) add(spelling, term);
    }
  }

  const Term* find(std::string_view letters) const {
    const auto found = terms_.find(letters);
    return found == terms_.end() ? nullptr : &found->second;
  }

 private:
  void add(std::string_view spelling, Term term) {
    const std::string_view key = keys_.emplace_back(lower(spelling));
    if (key != spelling) term.trust = key.back() == spelling.back() ? Trust::doubtful : Trust::capitals;
    Term& entry = terms_[key];
    if (entry.kind == Kind::none) entry = term;
    for (std::size_t length = 1; length < key.size(); ++length) terms_.try_emplace(key.substr(0, length));
  }

  std::deque<std::string> keys_;
  std::unordered_map<std::string_view, Term> terms_;
};

}  // namespace

const Term* find_term(std::string_view letters) {
  static const Vocabulary vocabulary;
  return vocabulary.find(letters);
}

}  // namespace weir::release
