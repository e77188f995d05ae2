#include "expr/language/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <tao/pegtl.hpp>

#include "nablacl/core/text.hpp"

namespace nablacl::expr {
namespace {

/// Nothing if the bytes are not UTF-8.
std::optional<char32_t> CodeOf(std::string_view character) {
  tao::pegtl::memory_input in(character, "");
  const auto decoded = tao::pegtl::internal::peek_utf8::peek(in);
  return decoded.size == character.size() ? std::optional(decoded.data) : std::nullopt;
}

struct Meaning {
  std::u32string_view characters;
  std::string_view text;
};

// The variants ϵ, ϑ and ϕ are left alone: a paper may use them beside ε, θ and φ for other things.
constexpr Meaning kSpellings[] = {
    {U"\u00A0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u202F\u205F\u3000", " "},
    {U"\u200B\u200C\u200D\u200E\u200F\u2060\u2061\uFEFF", ""},  // these have no width
    {U"\u2212\u2010\u2011\u2012\u2013\uFE63", "-"},             // the minus sign, hyphens and short dashes
    {U"×·⋅∙∗\u2062", "* "},                                     // the space keeps two of them from making a **
    {U"÷∕⁄", "/"},
    {U"ˆ", "^"},
    {U"≤⩽≦", "<="},
    {U"≥⩾≧", ">="},
    {U"≠", "!="},
    {U"\u00B5", "μ"},  // the micro sign
    {U"\u2126", "Ω"},  // the ohm sign
    {U"\u2206", "Δ"},  // the increment sign
    {U"ℎ", "h"},
    {U"ﬀ", "ff"},
    {U"ﬁ", "fi"},
    {U"ﬂ", "fl"},
    {U"ﬃ", "ffi"},
};

/// The characters from `first` on stand for those of `text`, one by one.
struct Alphabet {
  char32_t first;
  std::string_view text;
};

constexpr std::string_view kCapitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ", kSmallLetters = "abcdefghijklmnopqrstuvwxyz";
constexpr Alphabet kAlphabets[] = {
    // The italics of typeset formulas
    {U'𝐴', kCapitals},
    {U'𝑎', kSmallLetters},
    {U'𝛢', "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡϴΣΤΥΦΧΨΩ∇αβγδεζηθικλμνξοπρςστυφχψω∂ϵϑϰϕϱϖ"},
    // The wide forms of East Asian keyboards
    {U'（', "()*+,-./0123456789:;<=>"},
    {U'Ａ', kCapitals},
    {U'ａ', kSmallLetters},
};

constexpr Meaning kAdvice[] = {
    {U"∇", "; write grad(f), div(u), curl(u) or lap(f)"},
    {U"∂", "; write dx(f), dy(f) or dz(f)"},
    {U"√", "; write sqrt(...)"},
    {U"∫", "; write integral(...)"},
    {U"⟨⟩", "; write mean(...)"},
    {U"|∣‖", "; write abs(...)"},
    {U"=", "; write == to compare"},
    {U"—\u00AD", "; write - for a minus"},
    {U"“”„‘’", "; YAML's quotes are the straight ones, \" and '"},
};

template <std::size_t kSize>
std::optional<std::string_view> Find(const Meaning (&table)[kSize], std::optional<char32_t> code) {
  for (const Meaning& entry : table) {
    if (code && entry.characters.find(*code) != std::u32string_view::npos) return entry.text;
  }
  return std::nullopt;
}

std::string_view PlainCharacter(std::string_view character) {
  const std::optional<char32_t> code = CodeOf(character);
  if (!code || *code < 0x80) return character;
  for (const Alphabet& alphabet : kAlphabets) {
    if (*code < alphabet.first) continue;
    const std::vector<std::string_view> letters = Characters(alphabet.text);
    if (*code - alphabet.first < letters.size()) return letters[*code - alphabet.first];
  }
  return Find(kSpellings, code).value_or(character);
}

/// The digit or sign that a raised character shows, or nothing.
std::string_view Lowered(std::string_view character) {
  constexpr std::u32string_view kRaised = U"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻";
  const std::size_t index = kRaised.find(CodeOf(character).value_or(0));
  return index == std::u32string_view::npos ? "" : std::string_view("0123456789+-").substr(index, 1);
}

}  // namespace

PlainText::PlainText(std::string_view typed) {
  const auto add = [&](std::string_view plain, std::size_t origin) {
    text += plain;
    origins.resize(text.size(), origin);
  };
  bool in_exponent = false;
  for (const std::string_view character : Characters(typed)) {
    const std::size_t origin = character.data() - typed.data();
    const std::string_view lowered = Lowered(character);
    if (in_exponent == lowered.empty()) add(in_exponent ? ")" : "^(", origin);
    in_exponent = !lowered.empty();
    add(in_exponent ? lowered : PlainCharacter(character), origin);
  }
  if (in_exponent) add(")", origins.back());
  origins.push_back(typed.size());
}

bool IsNameCharacter(std::string_view character) {
  constexpr std::pair<char32_t, char32_t> kRanges[] = {{'a', 'z'},   {'A', 'Z'},   {'0', '9'},
                                                       {U'Α', U'Ρ'}, {U'Σ', U'ώ'}, {U'₀', U'₉'}};
  constexpr std::u32string_view kOthers = U"_ϵϑϴϰϕϱϖħℏℓ";
  const char32_t code = CodeOf(character).value_or(0);
  return kOthers.find(code) != std::u32string_view::npos ||
         std::ranges::any_of(kRanges, [&](auto range) { return code >= range.first && code <= range.second; });
}

void AddNamesIn(std::string_view text, std::set<std::string>& names) {
  const std::string plain = PlainSpelling(text) + ' ';
  std::string name;
  for (const std::string_view character : Characters(plain)) {
    if (IsNameCharacter(character)) {
      name += character;
    } else if (!name.empty()) {
      names.insert(std::exchange(name, ""));
    }
  }
}

std::string NameOfCharacter(std::string_view character) {
  const std::optional<char32_t> code = CodeOf(character);
  if (!code) return fmt::format("the byte 0x{:02X}, which is not UTF-8", static_cast<unsigned char>(character[0]));
  const std::string number = fmt::format("U+{:04X}", static_cast<unsigned>(*code));
  if (*code < ' ' || (*code > '~' && *code < 0xA0)) return "the control character " + number;
  return *code <= '~' ? fmt::format("'{}'", character) : fmt::format("'{}' ({})", character, number);
}

std::string_view AdviceOn(std::string_view character) {
  const std::optional<char32_t> code = CodeOf(character);
  return code ? Find(kAdvice, code).value_or("") : "; save the file as UTF-8";
}

}  // namespace nablacl::expr
