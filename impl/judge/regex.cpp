#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <re2/filtered_re2.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <numeric>

#include "judge/pattern.hpp"

namespace weir::judge {
namespace {

constexpr std::uint32_t match_limit = 100'000;
// PCRE2 counts its limit afresh at each starting position, so the title's length is part of the bound.
constexpr std::size_t max_backtracked_bytes = 2048;

// RE2 gives the pattern's literals and a monotone test over them. Adding literals one by one, and setting aside each
// that would satisfy the test, leaves a set that no match can do without. Further rounds find further such sets.
AllOf required_literals(const RE2& regex) {
  constexpr int min_literal_bytes = 2, max_rounds = 4;
  constexpr std::size_t longest_analysed = 8 << 10;  // the time grows with the square of the number of literals
  if (regex.pattern().size() > longest_analysed) return {};
  re2::FilteredRE2 filter(min_literal_bytes);
  int id = 0;
  if (filter.Add(regex.pattern(), regex.options(), &id) != RE2::NoError) return {};
  Strings atoms;
  filter.Compile(&atoms);
  const auto satisfies = [&](const std::vector<int>& present) {
    std::vector<int> potentials;
    filter.AllPotentials(present, &potentials);
    return !potentials.empty();
  };
  std::vector<int> order(atoms.size()), used;
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int atom) { return atoms[atom].size(); });
  AllOf all;
  while (all.size() < max_rounds && !order.empty() && !satisfies(used)) {
    AnyOf& any = all.emplace_back();
    std::vector<int> present = used;
    std::erase_if(order, [&](int atom) {
      present.push_back(atom);
      if (!satisfies(present)) return false;
      present.pop_back();
      used.push_back(atom);
      any.push_back(fold_case(atoms[atom]));
      return true;
    });
  }
  return all;
}

class LinearRegex final : public Pattern {
 public:
  LinearRegex(const std::string& text, const RE2::Options& options) : regex_(text, options) {}

  bool ok() const { return regex_.ok(); }
  Match match(const Title& title) const override {
    return RE2::PartialMatch({title.text.data(), title.text.size()}, regex_) ? Match::yes : Match::no;
  }
  std::vector<AllOf> literals() const override {
    std::call_once(analysed_, [&] { literals_ = required_literals(regex_); });
    return {literals_};
  }

 private:
  RE2 regex_;
  mutable std::once_flag analysed_;
  mutable AllOf literals_;
};

template <class T>
using PcreOwned = std::unique_ptr<T, void (*)(T*)>;

class BacktrackingRegex final : public Pattern {
 public:
  explicit BacktrackingRegex(pcre2_code* code) : code_(code, pcre2_code_free) {
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    pcre2_set_match_limit(limits_.get(), match_limit);
  }

  Match match(const Title& title) const override {
    if (title.text.size() > max_backtracked_bytes) return Match::unknown;
    thread_local const PcreOwned<pcre2_match_data> data(pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
    const auto* subject = reinterpret_cast<PCRE2_SPTR>(title.text.empty() ? "" : title.text.data());
    const int result = pcre2_match(code_.get(), subject, title.text.size(), 0, 0, data.get(), limits_.get());
    if (result == PCRE2_ERROR_NOMATCH) return Match::no;
    return result >= 0 ? Match::yes : Match::unknown;
  }
  std::vector<AllOf> literals() const override { return {AllOf{}}; }

 private:
  PcreOwned<pcre2_code> code_;
  PcreOwned<pcre2_match_context> limits_{pcre2_match_context_create(nullptr), pcre2_match_context_free};
};

Result<std::unique_ptr<const Pattern>> compile_backtracking(const std::string& text, std::uint32_t options) {
  int error = 0;
  std::size_t offset = 0;
  options |= PCRE2_UTF | PCRE2_CASELESS | PCRE2_NEVER_BACKSLASH_C;
  auto* code = pcre2_compile(reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), options, &error, &offset, nullptr);
  if (code) return std::make_unique<BacktrackingRegex>(code);
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(error, message.data(), message.size());
  return fail(Errc::invalid, "{} at byte {}", reinterpret_cast<const char*>(message.data()), offset);
}

// In RE2 these classes know ASCII only, so that \bгавань\b could never match.
bool needs_unicode_classes(const std::string& text) {
  static const RE2 uses_class(R"((^|[^\\])(\\\\)*\\[bBwWdDsS])"), has_foreign_letter(R"([^\PL\x00-\x7F])");
  return RE2::PartialMatch(text, uses_class) && RE2::PartialMatch(text, has_foreign_letter);
}

}  // namespace

Result<std::unique_ptr<const Pattern>> compile_regex(const std::string& text) {
  const bool wants_unicode = needs_unicode_classes(text);
  if (wants_unicode) {
    if (auto pattern = compile_backtracking(text, PCRE2_UCP)) return pattern;
  }
  RE2::Options options(RE2::Quiet);
  options.set_case_sensitive(false);
  options.set_never_capture(true);
  if (auto linear = std::make_unique<LinearRegex>(text, options); linear->ok()) return linear;
  return compile_backtracking(text, 0);
}

}  // namespace weir::judge
