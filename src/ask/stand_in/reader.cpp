#include "ask/stand_in/reader.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "ask/stand_in/segmenter.h"
#include "base/cancellation.h"

namespace coa::ask {
namespace {

using metric::Nature;

bool isModifier(const Piece& piece) { return piece.word != nullptr && piece.word->role >= Role::HowMany; }

bool fits(Role modifier, Nature nature, bool alone) {
  switch (modifier) {
    case Role::HowMany:
      return nature <= Nature::WholeSum;
    case Role::CountOf:
      return nature <= Nature::Count;
    case Role::Total:
      return nature <= Nature::Sum;
    case Role::SumOf:
      return nature <= Nature::Sum && alone;
    case Role::Average:
      return nature == Nature::Average;
    case Role::Minimum:
      return nature == Nature::Minimum;
    case Role::Maximum:
      return nature == Nature::Maximum;
    default:
      return true;
  }
}

// Names and synonyms are equally strong, so that a clash between them is put to the user.
Evidence rankOf(const MetricSense* sense) { return std::max(sense->evidence, Evidence::Synonym); }

class Reader {
 public:
  Reader(std::string_view question, const Lexicon& lexicon)
      : question_(text::splitPhrase(question)), pieces_(segment(question_, lexicon)) {}

  Reading read() {
    Reading reading{.language = &language(), .empty = std::ranges::all_of(question_.units, &text::Unit::isSymbol)};
    releaseUncounted();
    attachModifiers();
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      if (pieces_[i].senses != nullptr) {
        reading.unconnected |= pieces_[i].followsName && !reading.mentions.empty();
        reading.mentions.push_back(mentionOf(i));
      } else if (pieces_[i].isLeftover() || (isModifier(pieces_[i]) && !pieces_[i].has(Role::Total))) {
        reading.likelyName += wordsOf(pieces_[i]);
      }
    }
    reading.leftovers = leftovers();
    return reading;
  }

 private:
  // By its function words and its script, since a name may be in any language.
  const Language& language() const {
    const Language* best = languages().front();
    std::ptrdiff_t bestScore = 1;
    for (const Language* candidate : languages()) {
      const std::ptrdiff_t score = (text::usesScript(question_.text, candidate->script) ? 1 : 0) +
                                   std::ranges::count_if(pieces_, [&](const Piece& piece) {
                                     return piece.word != nullptr && piece.word->language == candidate;
                                   });
      if (score >= bestScore) {
        best = candidate;
        bestScore = score;
      }
    }
    return *best;
  }

  bool isUsable(const MetricSense& sense) const { return asksForCount_ || sense.evidence <= Evidence::Synonym; }

  // The name of a thing leads to its count only when a count is asked for.
  void releaseUncounted() {
    asksForCount_ = std::ranges::any_of(
        pieces_, [](const Piece& piece) { return piece.has(Role::HowMany) || piece.has(Role::CountOf); });
    for (Piece& piece : pieces_) {
      if (piece.senses != nullptr &&
          std::ranges::none_of(*piece.senses, [this](const MetricSense& sense) { return isUsable(sense); })) {
        piece.senses = nullptr;
      }
    }
  }

  // Gives each modifier to the name of its clause. One with no name is left over, as is a conjunction at the end.
  void attachModifiers() {
    std::vector<std::size_t> waiting;
    std::optional<std::size_t> name;
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
      const Piece& piece = pieces_[i];
      if (piece.senses != nullptr || piece.isLeftover()) {
        name = i;
        modifiers_[i] = std::exchange(waiting, {});
        nameCount_ += piece.senses != nullptr ? 1 : 0;
      } else if (isModifier(piece) && piece.followsName) {
        modifiers_[*name].push_back(i);
      } else if (isModifier(piece) || (piece.has(Role::Conjunction) && piece.word->language != nullptr)) {
        waiting.push_back(i);
      }
    }
    for (const std::size_t i : waiting) {
      pieces_[i].word = nullptr;
    }
  }

  std::string wordsOf(const Piece& piece) const { return std::string(question_.span(piece.first, piece.last)); }

  // Null when all the modifiers of a name suit the metric.
  const Piece* misfitOf(std::size_t name, const MetricSense& sense) {
    for (const std::size_t i : modifiers_[name]) {
      base::checkpoint();
      if (!fits(pieces_[i].word->role, sense.metric->nature, nameCount_ == 1)) {
        return &pieces_[i];
      }
    }
    return nullptr;
  }

  // Quoted, or with its underscores, an exact name picks its metric out of any clash.
  bool isExactName(const Piece& piece, const MetricSense& sense) const {
    const bool quoted = question_.units[piece.first].followsQuote && question_.units[piece.last - 1].precedesQuote;
    return sense.evidence == Evidence::Name && (quoted || sense.phrase.find('_') != std::string::npos) &&
           text::splitPhrase(sense.phrase).text == wordsOf(piece);
  }

  Mention mentionOf(std::size_t name) {
    const Piece& piece = pieces_[name];
    std::vector<const MetricSense*> senses;
    for (const MetricSense& sense : *piece.senses) {
      if (isExactName(piece, sense)) {
        senses = {&sense};
        break;
      }
      if (isUsable(sense)) {
        senses.push_back(&sense);
      }
    }
    std::ranges::sort(senses, {}, [](const MetricSense* sense) { return std::pair(sense->evidence, sense); });
    Mention mention{.words = wordsOf(piece)};
    std::set<const metric::Definition*> seen;
    for (const MetricSense* sense : senses) {
      const bool asStrong = mention.choices.empty() || rankOf(sense) == rankOf(mention.choices[0]);
      if (asStrong && misfitOf(name, *sense) == nullptr && seen.insert(sense->metric).second) {
        mention.choices.push_back(sense);
      }
    }
    if (mention.choices.empty()) {
      mention.choices = {senses[0]};
      mention.misfit = wordsOf(*misfitOf(name, *senses[0]));
    }
    return mention;
  }

  // Runs from one leftover to the next, unless a name or a conjunction parts them, widened to whole words.
  std::vector<std::string> leftovers() const {
    const auto joins = [this](std::size_t i, std::size_t neighbour) {
      return question_.units[pieces_[std::max(i, neighbour)].first].continuesWord &&
             pieces_[neighbour].senses == nullptr;
    };
    std::vector<std::string> runs;
    for (std::size_t start = 0, floor = 0; start < pieces_.size(); ++start) {
      if (!pieces_[start].isLeftover()) {
        continue;
      }
      std::size_t end = start;
      for (std::size_t i = start;
           i < pieces_.size() && pieces_[i].senses == nullptr && !pieces_[i].has(Role::Conjunction); ++i) {
        end = pieces_[i].isLeftover() ? i : end;
      }
      while (start > floor && joins(start, start - 1)) {
        --start;
      }
      while (end + 1 < pieces_.size() && joins(end, end + 1)) {
        ++end;
      }
      runs.emplace_back(question_.span(pieces_[start].first, pieces_[end].last));
      start = end;
      floor = end + 1;
    }
    return runs;
  }

  text::Phrase question_;
  std::vector<Piece> pieces_;
  std::map<std::size_t, std::vector<std::size_t>> modifiers_;  // By the piece that they go with.
  bool asksForCount_ = false;
  int nameCount_ = 0;
};

}  // namespace

Reading read(std::string_view question, const Lexicon& lexicon) { return Reader(question, lexicon).read(); }

}  // namespace coa::ask
