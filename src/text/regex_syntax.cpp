#include "text/regex_syntax.h"

#include <unicode/uchar.h>
#include <unicode/uniset.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <vector>

#include "base/cancellation.h"
#include "base/limits.h"

namespace coa::text {
namespace {

constexpr std::string_view kXmlNameStart =
    R"(\:A-Z_a-z\xC0-\xD6\xD8-\xF6\xF8-\u02FF\u0370-\u037D\u037F-\u1FFF\u200C\u200D\u2070-\u218F\u2C00-\u2FEF)"
    R"(\u3001-\uD7FF\uF900-\uFDCF\uFDF0-\uFFFD\x{10000}-\x{EFFFF})";
constexpr std::string_view kXmlNameRest = R"(\-.0-9\xB7\u0300-\u036F\u203F\u2040)";

bool isAsciiDigit(UChar32 c) { return c >= '0' && c <= '9'; }

bool isAsciiLetter(UChar32 c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// A spelling that has no special meaning anywhere in an ICU pattern.
std::string plainCharacter(UChar32 c) {
  if (isAsciiLetter(c)) {
    return {static_cast<char>(c)};
  }
  std::array<char, 8> digits{};
  std::string out = "\\x{";
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), c, 16).ptr);
  return out + '}';
}

// ICU visits each member, so it is given only the few thousand that have a case.
void addOtherCases(icu::UnicodeSet& characters) {
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeSet cased;
  cased.applyIntPropertyValue(UCHAR_CASE_SENSITIVE, 1, status).retainAll(characters);
  characters.addAll(cased.closeOver(USET_CASE_INSENSITIVE));
}

// The x flag drops white space, except inside a character class.
std::string withoutPatternSpace(std::string_view pattern) {
  std::string out;
  int classDepth = 0;
  bool escaped = false;
  for (const char c : pattern) {
    if (classDepth <= 0 && (c == ' ' || c == '\t' || c == '\n' || c == '\r')) {
      continue;
    }
    if (!escaped && (c == '[' || c == ']')) {
      classDepth += c == '[' ? 1 : -1;
    }
    escaped = !escaped && c == '\\';
    out += c;
  }
  return out;
}

class RegexTranslator {
 public:
  RegexTranslator(std::string_view pattern, const RegexFlags& flags) : rest_(pattern), flags_(flags) {}

  std::string translate() {
    out_ = flags_.ignoreCase ? "(?i)" : "(?:)";
    while (!rest_.empty()) {
      base::checkpoint();
      if (flags_.literal) {
        out_ += plainCharacter(next());
      } else if (take("|")) {
        out_ += '|';
      } else if (take("(")) {
        openGroup();
      } else {
        atom();
        quantifier();
      }
    }
    if (!openGroups_.empty()) {
      throw invalidRegex("parentheses are not balanced");
    }
    return std::move(out_);
  }

 private:
  bool take(std::string_view text) {
    const bool found = rest_.starts_with(text);
    rest_.remove_prefix(found ? text.size() : 0);
    return found;
  }

  UChar32 next() {
    if (rest_.empty()) {
      throw invalidRegex("it ends inside a character class or an escape");
    }
    UChar32 c = 0;
    std::size_t length = 0;
    U8_NEXT_OR_FFFD(rest_.data(), length, rest_.size(), c);  // NOLINT: ICU's macro
    rest_.remove_prefix(length);
    return c;
  }

  static void checkNesting(std::size_t depth) {
    if (depth > limits::kRegexNesting) {
      throw invalidRegex("it nests more than " + std::to_string(limits::kRegexNesting) + " levels deep");
    }
  }

  void openGroup() {
    const bool captures = !take("?:");
    if (captures && rest_.starts_with('?')) {
      throw invalidRegex("XPath has no lookaround, named groups or inline flags");
    }
    openGroups_.push_back(captures ? ++groupCount_ : 0);
    checkNesting(openGroups_.size());
    out_ += captures ? "(" : "(?:";
  }

  void atom() {
    switch (const UChar32 c = next()) {
      case ')':
        if (openGroups_.empty()) {
          throw invalidRegex("parentheses are not balanced");
        }
        openGroups_.pop_back();
        out_ += ')';
        break;
      case '.':
        out_ += flags_.dotAll ? R"([\x{0}-\x{10FFFF}])" : R"([^\n\r])";
        break;
      case '^':
        out_ += flags_.multiline ? R"((?:^|(?<=\n)(?!\z)))" : "(?:^)";
        break;
      case '$':
        out_ += flags_.multiline ? R"((?:(?=\n)|(?<!\n)\z))" : R"((?:\z))";
        break;
      case '[':
        appendSet(characterClass(1));
        break;
      case '\\':
        escape();
        break;
      case '*':
      case '+':
      case '?':
      case '{':
        throw invalidRegex("a quantifier has nothing to repeat");
      default:
        out_ += plainCharacter(c);
    }
  }

  void quantifier() {
    std::size_t length = 1;
    if (rest_.starts_with('{')) {
      const std::size_t close = rest_.find_first_not_of("0123456789,", 1);
      if (close == std::string_view::npos || rest_[close] != '}') {
        throw invalidRegex("a repetition count is malformed");
      }
      length = close + 1;
    } else if (!rest_.starts_with('*') && !rest_.starts_with('+') && !rest_.starts_with('?')) {
      return;
    }
    out_ += rest_.substr(0, length);
    rest_.remove_prefix(length);
    out_ += take("?") ? "?" : "";
  }

  // In XPath the i flag widens characters and ranges but not \p{Lu}, so sets come here already widened.
  void appendSet(const std::string& set) { out_ += flags_.ignoreCase ? "(?-i:" + set + ")" : set; }

  void escape() {
    if (!rest_.empty() && isAsciiDigit(rest_[0])) {
      backReference();
    } else if (const std::optional<std::string> set = setEscape()) {
      appendSet(*set);
    } else {
      out_ += plainCharacter(characterEscape());
    }
  }

  void backReference() {
    int group = next() - '0';
    while (group != 0 && !rest_.empty() && isAsciiDigit(rest_[0]) && group * 10 + (rest_[0] - '0') <= groupCount_) {
      group = group * 10 + (next() - '0');
    }
    if (group == 0 || group > groupCount_ || std::ranges::count(openGroups_, group) != 0) {
      throw invalidRegex("a back-reference names no finished group");
    }
    out_ += "(?:\\" + std::to_string(group) + ")";
  }

  UChar32 characterEscape() {
    switch (const UChar32 c = next()) {
      case 'n':
        return '\n';
      case 'r':
        return '\r';
      case 't':
        return '\t';
      default:
        if (isAsciiLetter(c) || isAsciiDigit(c)) {
          throw invalidRegex(std::string("XPath has no escape \\") + static_cast<char>(c));
        }
        return c;
    }
  }

  // The upper-case form of each letter is the complement.
  std::optional<std::string> setEscape() {
    if (rest_.empty() || std::string_view("dDsSwWiIcCpP").find(rest_[0]) == std::string_view::npos) {
      return std::nullopt;
    }
    // ICU builds a large set for each, and cannot be cancelled while it compiles.
    if (++setEscapes_ > limits::kRegexClassEscapes) {
      throw invalidRegex("it has more than " + std::to_string(limits::kRegexClassEscapes) + " escapes such as \\w");
    }
    const UChar32 letter = next();
    const bool complement = letter < 'a';
    const std::string open = complement ? "[^" : "[";
    switch (complement ? letter - 'A' + 'a' : letter) {
      case 'd':
        return open + R"(\p{Nd}])";
      case 's':
        return open + R"(\x20\t\n\r])";
      case 'w':
        return open + R"(\p{L}\p{M}\p{N}\p{S}])";
      case 'i':
        return open + std::string(kXmlNameStart) + "]";
      case 'c':
        return open + std::string(kXmlNameStart) + std::string(kXmlNameRest) + "]";
      default:
        return open + property() + "]";
    }
  }

  std::string property() {
    const std::size_t close = take("{") ? rest_.find('}') : std::string_view::npos;
    std::string_view name = rest_.substr(0, close);
    if (close == std::string_view::npos ||
        !std::ranges::all_of(name, [](char c) { return isAsciiLetter(c) || isAsciiDigit(c) || c == '-'; })) {
      throw invalidRegex("a character property is malformed");
    }
    rest_.remove_prefix(close + 1);
    const bool block = name.starts_with("Is");
    name.remove_prefix(block ? 2 : 0);
    return std::string(block ? "\\p{Block=" : "\\p{").append(name) + "}";
  }

  std::string characterClass(std::size_t depth) {
    checkNesting(depth);
    std::string set = take("^") ? "[^" : "[";
    icu::UnicodeSet characters;
    do {
      classMember(set, characters);
    } while (!rest_.starts_with(']') && !rest_.starts_with("-["));
    if (flags_.ignoreCase) {
      addOtherCases(characters);
    }
    for (std::int32_t i = 0; i < characters.getRangeCount(); ++i) {
      set += plainCharacter(characters.getRangeStart(i)) + "-" + plainCharacter(characters.getRangeEnd(i));
    }
    set += ']';
    if (take("-[")) {
      set = std::string("[").append(set).append("--").append(characterClass(depth + 1)) + "]";
    }
    if (!take("]")) {
      throw invalidRegex("a subtraction must come last in its character class");
    }
    return set;
  }

  void classMember(std::string& sets, icu::UnicodeSet& characters) {
    if (rest_.starts_with('[') || rest_.starts_with(']')) {
      throw invalidRegex("a bracket in a character class must be escaped");
    }
    const bool escaped = take("\\");
    if (const std::optional<std::string> set = escaped ? setEscape() : std::nullopt) {
      sets += *set;
      return;
    }
    const UChar32 first = escaped ? characterEscape() : next();
    UChar32 last = first;
    if (!rest_.starts_with("-]") && !rest_.starts_with("-[") && take("-")) {
      last = take("\\") ? characterEscape() : next();
    }
    if (last < first) {
      throw invalidRegex("a character range runs backwards");
    }
    characters.add(first, last);
  }

  std::string_view rest_;
  RegexFlags flags_;
  std::string out_;
  std::size_t setEscapes_ = 0;
  int groupCount_ = 0;
  std::vector<int> openGroups_;  // 0 for one that does not capture.
};

}  // namespace

base::Error invalidRegex(const std::string& reason) {
  return {sqlstate::kInvalidRegularExpression, "invalid regular expression: " + reason};
}

RegexFlags readRegexFlags(std::string_view flags) {
  if (flags.find_first_not_of("smixq") != std::string_view::npos) {
    throw invalidRegex("unknown flag").withHint("The flags are s, m, i, x and q.");
  }
  const auto has = [flags](char flag) { return flags.find(flag) != std::string_view::npos; };
  return {has('s'), has('m'), has('i'), has('x'), has('q')};
}

std::string toIcuPattern(std::string_view pattern, const RegexFlags& flags) {
  if (pattern.size() > limits::kRegexBytes) {
    throw invalidRegex("it is longer than " + std::to_string(limits::kRegexBytes) + " bytes");
  }
  if (flags.ignoreSpace && !flags.literal) {
    return RegexTranslator(withoutPatternSpace(pattern), flags).translate();
  }
  return RegexTranslator(pattern, flags).translate();
}

}  // namespace coa::text
