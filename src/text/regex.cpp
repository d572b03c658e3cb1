#include "text/regex.h"

#include <unicode/regex.h>

#include <exception>
#include <utility>
#include <vector>

#include "base/cancellation.h"
#include "base/limits.h"
#include "text/regex_syntax.h"

namespace coa::text {
namespace {

// Literal text, and then a group unless that is negative.
struct ReplacementPiece {
  std::string text;
  int group = -1;
};

std::optional<std::vector<ReplacementPiece>> readReplacement(std::string_view replacement, int groupCount) {
  const auto digitAt = [replacement](std::size_t i) {
    return i < replacement.size() && replacement[i] >= '0' && replacement[i] <= '9';
  };
  std::vector<ReplacementPiece> pieces(1);
  for (std::size_t i = 0; i < replacement.size(); ++i) {
    if (replacement[i] == '$') {
      if (!digitAt(++i)) {
        return std::nullopt;
      }
      int group = replacement[i] - '0';
      while (digitAt(i + 1) && group * 10 + (replacement[i + 1] - '0') <= std::max(groupCount, 9)) {
        group = group * 10 + (replacement[++i] - '0');
      }
      if (group <= groupCount) {
        pieces.back().group = group;
        pieces.emplace_back();
      }
      continue;
    }
    if (replacement[i] == '\\') {
      const std::string_view escaped = replacement.substr(++i, 1);
      if (escaped != "\\" && escaped != "$") {
        return std::nullopt;
      }
    }
    pieces.back().text += replacement[i];
  }
  return pieces;
}

std::string reasonFor(UErrorCode status) {
  switch (status) {
    case U_REGEX_PROPERTY_SYNTAX:
    case U_ILLEGAL_ARGUMENT_ERROR:
      return "unknown character property";
    case U_REGEX_BAD_INTERVAL:
    case U_REGEX_MAX_LT_MIN:
    case U_REGEX_NUMBER_TOO_BIG:
      return "a repetition count is malformed";
    default:
      return u_errorName(status);
  }
}

}  // namespace

class Regex::Matcher {
 public:
  explicit Matcher(const std::string& icuPattern) : engine_(icu::UnicodeString::fromUTF8(icuPattern), 0, status_) {
    engine_.setStackLimit(limits::kRegexStackBytes, status_);
    engine_.setMatchCallback(&keepGoing<std::int32_t>, this, status_);
    engine_.setFindProgressCallback(&keepGoing<std::int64_t>, this, status_);
    if (U_FAILURE(status_) != 0) {
      throw invalidRegex(reasonFor(status_));
    }
  }

  int groupCount() const { return engine_.groupCount(); }

  void start(std::string_view text) {
    subject_ = icu::UnicodeString::fromUTF8(text);
    engine_.reset(subject_);
  }

  bool findNext() {
    status_ = U_ZERO_ERROR;
    const bool found = engine_.find(status_) != 0;
    if (interruption_) {
      std::rethrow_exception(std::exchange(interruption_, nullptr));
    }
    if (U_FAILURE(status_) != 0) {
      throw base::Error(sqlstate::kProgramLimitExceeded, "regular expression needs too much memory for this text")
          .withHint("Repeat a character class, as in [ab]*, in place of a group, as in (a|b)*.");
    }
    return found;
  }

  std::string replaceAll(const std::vector<ReplacementPiece>& pieces) {
    std::string out;
    std::int32_t copied = 0;
    while (findNext()) {
      copy(out, copied, engine_.start(status_));
      copied = engine_.end(status_);
      for (const ReplacementPiece& piece : pieces) {
        base::checkpoint();
        out += piece.text;
        if (piece.group >= 0) {
          copy(out, engine_.start(piece.group, status_), engine_.end(piece.group, status_));
        }
        if (out.size() > limits::kReplacedBytes) {
          throw base::Error(sqlstate::kProgramLimitExceeded,
                            "result of REPLACE is longer than " + std::to_string(limits::kReplacedBytes) + " bytes");
        }
      }
    }
    copy(out, copied, subject_.length());
    return out;
  }

 private:
  // ICU is not safe to unwind, so an exception waits here until it has returned.
  template <class Progress>
  static UBool keepGoing(const void* context, Progress /*progress*/) noexcept {
    try {
      base::checkpoint();
      return 1;
    } catch (...) {
      static_cast<const Matcher*>(context)->interruption_ = std::current_exception();
      return 0;
    }
  }

  void copy(std::string& out, std::int32_t from, std::int32_t to) const {
    if (from < to) {
      subject_.tempSubStringBetween(from, to).toUTF8String(out);
    }
  }

  UErrorCode status_ = U_ZERO_ERROR;
  icu::UnicodeString subject_;  // The engine points into it.
  icu::RegexMatcher engine_;
  mutable std::exception_ptr interruption_;
};

Regex::Regex(std::string_view pattern, std::string_view flags) {
  const RegexFlags options = readRegexFlags(flags);
  matcher_ = std::make_unique<Matcher>(toIcuPattern(pattern, options));
  literal_ = options.literal;
}

Regex::Regex(Regex&& other) noexcept = default;
Regex& Regex::operator=(Regex&& other) noexcept = default;
Regex::~Regex() = default;

bool Regex::search(std::string_view text) {
  matcher_->start(text);
  return matcher_->findNext();
}

std::optional<std::string> Regex::replace(std::string_view text, std::string_view replacement) {
  const auto pieces = literal_ ? std::vector<ReplacementPiece>{{std::string(replacement)}}
                               : readReplacement(replacement, matcher_->groupCount());
  if (!pieces || search("")) {
    return std::nullopt;
  }
  matcher_->start(text);
  return matcher_->replaceAll(*pieces);
}

}  // namespace coa::text
