#include <algorithm>

#include "ask/query/checked_query.h"
#include "ask/query/stored_values.h"
#include "ask/routes.h"
#include "ask/verified/alignment.h"
#include "text/names.h"

namespace coa::ask {
namespace {

constexpr double kWithOtherValues = 0.95;

struct Filled {
  Alignment alignment;
  std::string query;
};

class Matcher {
 public:
  explicit Matcher(Inquiry& inquiry) : inquiry_(inquiry), values_(inquiry.session) {}

  // The closest matches, each with a different query. `turn` counts the questions before this one.
  std::vector<Filled> match(const std::string& text, std::size_t turn) {
    const Tokens question = Tokens(text).withoutFinalMarks();
    std::vector<Alignment> alignments;
    for (const SavedQuestion& saved : inquiry_.session.knowledge.savedQuestions()) {
      std::ranges::move(align(question, saved), std::back_inserter(alignments));
    }
    std::vector<Filled> filled = fillAll(alignments, true);
    if (filled.empty() && turn > 0) {
      if (const std::vector<Filled> earlier = match(inquiry_.options.history[turn - 1].question, turn - 1);
          earlier.size() == 1) {
        return fillAll(followUp(question, earlier[0].alignment, phrasebookFor(text).followUpWords), false);
      }
    }
    return filled;
  }

  // Why the last near match was none.
  const std::string& obstacle() const { return obstacle_; }
  StoredValues& values() { return values_; }

 private:
  std::vector<Filled> fillAll(std::vector<Alignment> alignments, bool prefersFewestChanges) {
    std::ranges::stable_sort(alignments, {}, &Alignment::changes);
    std::vector<Filled> filled;
    for (Alignment& alignment : alignments) {
      if (prefersFewestChanges && !filled.empty() && alignment.changes() > filled[0].alignment.changes()) {
        break;
      }
      std::optional<std::string> query = queryFor(alignment);
      if (query && std::ranges::find(filled, *query, &Filled::query) == filled.end()) {
        filled.push_back({std::move(alignment), std::move(*query)});
      }
    }
    return filled;
  }

  std::optional<std::string> queryFor(const Alignment& alignment) {
    const WrittenQuery& query = alignment.saved->query;
    std::vector<Edit> edits;
    for (std::size_t i = 0; i < alignment.words.size(); ++i) {
      const Slot& slot = alignment.saved->slots[i];
      const std::string& words = alignment.words[i];
      if (words == slot.words) {
        continue;
      }
      const std::optional<std::string> value = slot.kind == Slot::Kind::Text ? storedValue(words, slot) : words;
      if (!value) {
        return std::nullopt;
      }
      for (const Span& span : slot.spans) {
        edits.push_back({span, replacement(slot, *value, query, span)});
      }
    }
    return withEdits(query.text, std::move(edits));
  }

  // Without this, "Peru except Lima" would be a country with no rows.
  std::optional<std::string> storedValue(const std::string& words, const Slot& slot) {
    const auto found = values_.areText(slot.columns) ? values_.find(words, slot.columns) : std::nullopt;
    if (found && found->size() == 1) {
      return found->front();
    }
    obstacle_ = "\"" + words + "\" was not found to be one stored value of " + slot.columns.at(0).column;
    return std::nullopt;
  }

  static std::string replacement(const Slot& slot, const std::string& value, const WrittenQuery& query, Span span) {
    if (slot.kind == Slot::Kind::Year) {
      const int own = std::stoi(query.text.substr(span.begin, span.end - span.begin));
      return std::to_string(own + std::stoi(value) - std::stoi(slot.words));
    }
    return slot.kind == Slot::Kind::Number ? plainNumber(value).value() : stringLiteral(value, query.language);
  }

  Inquiry& inquiry_;
  StoredValues values_;
  std::string obstacle_;
};

std::string readingOf(const Alignment& alignment, const Phrasebook& phrases) {
  std::vector<std::string> changes;
  for (std::size_t i = 0; i < alignment.words.size(); ++i) {
    if (const std::string& own = alignment.saved->slots[i].words; alignment.words[i] != own) {
      changes.push_back(own + " → " + alignment.words[i]);
    }
  }
  return fill(changes.empty() ? phrases.verified : phrases.verifiedWith,
              {alignment.saved->question, text::joinWords(changes, ", ")});
}

void answerWith(const Filled& match, Inquiry& inquiry, Answer& answer) {
  const SavedQuestion& saved = *match.alignment.saved;
  const bool isExact = match.query == saved.query.text;
  answer.reading = readingOf(match.alignment, inquiry.phrases);
  if (saved.query.language == QueryLanguage::Sparql) {
    answer.sparql = match.query;
  }
  const CheckedQuery checked = checkQuery({saved.query.language, match.query}, inquiry.session, inquiry.clock());
  inquiry.finishStep("verified", "ok", "matches \"" + saved.question + '"' + (isExact ? "" : " with other values"));
  inquiry.execute(checked.statement, answer);
  answer.status = Status::Answered;
  answer.confidence = isExact ? 1 : kWithOtherValues;
  answer.rationale = isExact ? inquiry.phrases.verifiedExactly : inquiry.phrases.verifiedButValues;
}

}  // namespace

void answerByVerified(Inquiry& inquiry, Answer& answer) {
  const Options& options = inquiry.options;
  if (inquiry.session.knowledge.savedQuestions().empty()) {
    return;
  }
  if (!options.usesVerified || !options.dimensions.empty()) {
    inquiry.finishStep(
        "verified", "skipped",
        options.usesVerified ? "a saved query would ignore the option dimensions" : "the option verified is false");
    return;
  }
  Matcher matcher(inquiry);
  const std::vector<Filled> matches = matcher.match(inquiry.question, options.history.size());
  matcher.values().report(inquiry);
  if (matches.empty()) {
    inquiry.finishStep("verified", "declined",
                       matcher.obstacle().empty() ? "no verified question has these words" : matcher.obstacle());
  } else if (matches.size() > 1) {
    std::vector<std::string> choices(matches.size());
    std::ranges::transform(matches, choices.begin(),
                           [&](const Filled& match) { return readingOf(match.alignment, inquiry.phrases); });
    inquiry.finishStep("verified", "ambiguous", "the words fit in " + counted(choices.size(), "way"));
    offerChoices(inquiry, std::move(choices), answer);
  } else {
    try {
      answerWith(matches[0], inquiry, answer);
    } catch (const BadQuery& fault) {
      inquiry.finishStep("verified", "failed", "its query does not run: " + fault.message());
      answer = {};
    }
  }
}

}  // namespace coa::ask
