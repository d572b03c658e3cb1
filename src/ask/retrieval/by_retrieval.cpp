// Tier 3: passages of documents, and the entities around what they and the question name.

#include <algorithm>
#include <cmath>

#include "ask/marked_text.h"
#include "ask/retrieval/sources.h"
#include "ask/retrieval/written_answer.h"
#include "ask/routes.h"
#include "rdf/vocabulary.h"
#include "reader/catalog/vocabulary.h"
#include "text/names.h"

namespace coa::ask {
namespace {

constexpr std::size_t kQuotes = 3;
constexpr std::size_t kPassagesForModel = 6;
constexpr double kLeastForFigure = 0.75;
constexpr double kNearBest = 0.15;

// "product: WM-300; shipment: 1, 2, ..."
std::string neighboursOf(const Graph& graph, std::size_t start, const Phrasebook& phrases) {
  std::map<std::string, std::vector<std::string>> byLink;
  std::set<std::string> cut;
  for (const Relationship& link : graph.relationships) {
    if (link.subject == start || link.object == start) {
      const Entity& other = graph.entities[link.subject == start ? link.object : link.subject];
      const bool isOfRow = !other.type.empty() && !other.type.starts_with(rdf::kOwl);
      const std::string kind = link.subject == start ? link.label
                               : isOfRow             ? other.typeLabel
                               : link.predicate == std::string(rdf::kRdfs) + "domain"
                                   ? std::string(phrases.properties)
                                   : fill(phrases.inverse, {link.label});
      byLink[kind].push_back(other.label);
      cut.insert(link.truncated ? kind : "");
    }
  }
  std::vector<std::string> parts;
  parts.reserve(byLink.size());
  for (const auto& [kind, labels] : byLink) {
    parts.push_back(kind + ": " + text::joinWords(labels, ", ") + (cut.contains(kind) ? ", …" : ""));
  }
  return text::joinWords(parts, "; ");
}

class Retrieval {
 public:
  Retrieval(Inquiry& inquiry, Answer& answer)
      : inquiry_(inquiry), phrases_(inquiry.phrases), sources_(inquiry), question_(inquiry.question), answer_(answer) {}

  void run() {
    const bool asksForLinks = !question_.all(phrases_.linkWords).empty();
    if (asksForLinks || sources_.hasDocuments()) {
      findNames();
    }
    const bool wantsOnlyLinks = asksForLinks && namesNothingElse();
    findRequiredWords(wantsOnlyLinks);
    if (!wantsOnlyLinks && !sources_.hasDocuments()) {
      inquiry_.finishStep("search", "skipped", "the namespace has no document that the caller may read");
      answer_.sentence = inquiry_.options.tier == 3 && !inquiry_.asksForChange ? phrases_.noDocuments : "";
      return;
    }
    const std::optional<std::vector<Citation>> found = sources_.search(query(wantsOnlyLinks));
    if (found && !found->empty()) {
      leastRelevance_ = leastRelevanceAmong(sources_.countPassages());
    }
    std::ranges::copy_if(found.value_or(std::vector<Citation>()), std::back_inserter(passages_),
                         [&](const Citation& passage) { return isRelated(passage); });
    std::ranges::stable_partition(
        passages_, [&, best = passages_.empty() ? 0 : evidenceOf(passages_[0])](const Citation& passage) {
          return evidenceOf(passage) >= best && &phrasebookFor(passage.text) == &phrases_;
        });
    passages_.resize(std::min(passages_.size(), kPassagesForModel));
    if (wantsOnlyLinks || !passages_.empty() || !found) {
      answer_.graph = sources_.walkFrom(starts_, rows_, wantsOnlyLinks ? std::vector<Citation>() : nearBest(kQuotes));
    }
    answer_.reading = fill(phrases_.searched, {clipped(inquiry_.question, 200)});
    if (wantsOnlyLinks && answer_.graph && !answer_.graph->relationships.empty()) {
      sayLinks();
    } else if (passages_.empty()) {
      decline(!found ? phrases_.searchFailed : sources_.hasDocuments() ? phrases_.noPassage : phrases_.noDocuments);
    } else {
      answerFromPassages();
    }
    if (answer_.status == Status::Answered && !inquiry_.options.dimensions.empty()) {
      say(phrases_.notFiltered);
    }
  }

 private:
  void say(std::string_view sentence) { addSentence(answer_.sentence, sentence); }

  // The rows that the question names. A value of any other column, such as a status, says less.
  void findNames() {
    const reader::Model& model = inquiry_.session.knowledge.forReader().vocabulary().model();
    const reader::Relevance relevance = model.tables.empty() ? reader::Relevance() : relevanceOf(inquiry_);
    for (const reader::FoundValue& value : relevance.values) {
      const auto table = std::ranges::find(model.tables, value.table, &reader::Table::name);
      const auto column =
          std::ranges::find(table->columns, value.column, [&](int id) { return model.columns[id].name; });
      const Member* member = inquiry_.session.knowledge.outline().memberAt({value.table, value.column});
      if ((member != nullptr && member->shape.role == ontology::ColumnRole::Identifier) ||
          (column != table->columns.end() && (model.columns[*column].isName || model.columns[*column].isIdentifier))) {
        rows_.push_back(value);
        names_.push_back(value.words);
      }
    }
    asksForFigure_ = !relevance.classes.empty() && !question_.all(phrases_.figureWords).empty();
    // Beside tables, "how many motors" more likely asks for a count of rows than for a passage on motors.
    if (const std::vector<Stretch> asked = question_.all(phrases_.howMany);
        !model.tables.empty() && !asked.empty() && asked[0].end < question_.size()) {
      counted_ = question_.question().tokens[asked[0].end].key;
    }
    classes_ = relevance.classes;
    starts_ = inquiry_.options.selection;
    if (starts_.empty() && rows_.empty()) {
      MarkedText text = question_;
      std::ranges::copy_if(classes_, std::back_inserter(starts_),
                           [&](const std::string& iri) { return takeClass(text, iri); });
      names_ = text.takenWords();
    }
  }

  // A name alone would let any passage on lot L-1 answer why it was recalled.
  void findRequiredWords(bool wantsOnlyLinks) {
    required_ = codesIn(inquiry_.question);
    if (!wantsOnlyLinks && (!required_.empty() || !rows_.empty())) {
      asked_ = weightyWordsOf(withoutNames().rest(), required_);
    } else if (const std::string words = weightyWordsOf(inquiry_.question, {});
               !wantsOnlyLinks && std::ranges::count(words, ' ') == 1) {
      loneWord_ = words;
    }
    const reader::Question& question = question_.question();
    for (int at = 0; asksForFigure_ && at < question.size(); ++at) {
      const reader::Token& token = question.tokens[at];
      const bool startsCode =
          at + 1 < question.size() && question.tokens[at + 1].continuesWord && question.tokens[at + 1].isDigits;
      if ((token.isCapitalised || token.quote >= 0) && token.folded.size() > 1 && !token.continuesWord && !startsCode) {
        required_.emplace_back(question.textOf(at, at + 1));
      }
    }
  }

  bool takeClass(MarkedText& text, const std::string& iri) const {
    const Topic* topic = inquiry_.session.knowledge.outline().topicOf(iri);
    bool isNamed = topic != nullptr && text.takeName(topic->term.label);
    for (const std::string& synonym : topic != nullptr ? topic->term.words.synonyms : std::vector<std::string>()) {
      isNamed |= text.takeName(synonym);
    }
    return isNamed;
  }

  MarkedText withoutNames() const {
    MarkedText rest = question_;
    std::ranges::for_each(names_, [&](const std::string& name) { rest.takeName(name); });
    std::ranges::for_each(classes_, [&](const std::string& iri) { takeClass(rest, iri); });
    return rest;
  }

  // "What is linked to lot L-2231?"
  bool namesNothingElse() const {
    MarkedText rest = withoutNames();
    std::ranges::for_each(rest.all(phrases_.linkWords), [&](Stretch stretch) { rest.take(stretch); });
    return (!starts_.empty() || !rows_.empty()) && rest.hasOnly(phrases_.aroundLinkWords, rest.size());
  }

  // "This one" is searched for by its name.
  std::string query(bool ofNames) {
    std::string query = ofNames ? text::joinWords(names_, " ") : inquiry_.question;
    const Graph selected = sources_.walkFrom(inquiry_.options.selection, {}, {}).value_or(Graph());
    for (const Entity& entity : selected.entities) {
      query += entity.depth == 0 ? " " + entity.label : "";
    }
    return query;
  }

  // A passage on another lot shares most words with the question, and so does one that only speaks of what is to be
  // counted.
  bool isRelated(const Citation& passage) const {
    const auto isRowHeld = [&](const reader::FoundValue& row) {
      return holdsName(passage, row.words) || holdsName(passage, row.value) ||
             (passage.similarity >= kLeastEvidence && row.value.find_first_of("0123456789") == std::string::npos);
    };
    const auto isHeld = [&](const std::string& name) { return holdsName(passage, name); };
    if (!std::ranges::all_of(required_, isHeld) ||
        (!asked_.empty() && passage.similarity < kLeastEvidence && !holdsSomeOf(passage, asked_))) {
      return false;
    }
    // "What is the smoking policy?" is not answered by any passage that has smoke in it.
    if (!loneWord_.empty() && passage.relevance < 1 && passage.similarity < kLeastEvidence &&
        !holdsSomeOf({.document = passage.document, .heading = passage.heading}, loneWord_)) {
      return false;
    }
    return (asksForFigure_ ? passage.relevance >= kLeastForFigure
                           : passage.relevance >= leastRelevance_ || passage.similarity >= kLeastEvidence) &&
           (rows_.empty() || std::ranges::any_of(rows_, isRowHeld)) &&
           (counted_.empty() || givesNumberOf(passage, counted_));
  }

  bool givesNumberOf(const Citation& passage, const std::string& noun) const {
    constexpr int kReach = 3;
    const MarkedText text(passage.text);
    const std::vector<reader::Token>& tokens = text.question().tokens;
    for (int at = 0; at < text.size(); ++at) {
      const std::span following = std::span(tokens).subspan(at + 1, std::min(kReach, text.size() - at - 1));
      if (std::ranges::count(following, noun, &reader::Token::key) > 0 &&
          (tokens[at].isDigits || text.startingAt(at, phrases_.numberWords))) {
        return true;
      }
    }
    return false;
  }

  void decline(std::string_view sentence) {
    inquiry_.finishStep("documents", "declined", "no passage answers the question");
    answer_ = {.route = answer_.route, .sentence = std::string(sentence), .graph = std::move(answer_.graph)};
  }

  std::vector<Citation> nearBest(std::size_t most) const {
    std::vector<Citation> chosen;
    for (const Citation& passage : passages_) {
      if (chosen.size() < most && evidenceOf(passage) >= evidenceOf(passages_[0]) - kNearBest &&
          std::ranges::count(chosen, passage.quote, &Citation::quote) == 0) {
        chosen.push_back(passage);
      }
    }
    return chosen;
  }

  void quote(std::size_t most) {
    for (const Citation& passage : nearBest(most)) {
      answer_.citations.push_back(passage);
      say(fill(phrases_.quoted, {passage.document, passage.quote, std::to_string(answer_.citations.size())}));
    }
  }

  void sayLinks() {
    constexpr double kOfLinks = 0.7;
    const Graph& graph = *answer_.graph;
    for (std::size_t start = 0; start < graph.entities.size() && graph.entities[start].depth == 0; ++start) {
      if (const std::string neighbours = neighboursOf(graph, start, phrases_); !neighbours.empty()) {
        say(fill(phrases_.linked, {graph.entities[start].label, neighbours}));
      }
    }
    quote(1);
    answer_.status = Status::Answered;
    answer_.confidence = kOfLinks;
    answer_.rationale = phrases_.fromLinks;
  }

  void answerFromPassages() {
    llm::Model* model = inquiry_.modelIsDown ? nullptr : inquiry_.session.database.model(llm::Purpose::Chat);
    std::optional<CitedText> written =
        model != nullptr ? writeAnswer(inquiry_, *model, passages_, answer_.graph) : std::nullopt;
    if (written && written->text.empty()) {
      decline(phrases_.noPassage);
      return;
    }
    if (written) {
      answer_.sentence = std::move(written->text);
      answer_.citations = std::move(written->citations);
    } else {
      quote(kQuotes);
    }
    const double evidence = evidenceOf(*std::ranges::max_element(answer_.citations, {}, evidenceOf));
    answer_.status = Status::Answered;
    answer_.confidence = std::round(15 + 70 * evidence) / 100;
    answer_.rationale = fill(written ? phrases_.writtenFromPassages : phrases_.quotedFromPassages,
                             {std::to_string(std::lround(100 * evidence))});
  }

  Inquiry& inquiry_;
  const Phrasebook& phrases_;
  Sources sources_;
  MarkedText question_;
  Answer& answer_;
  std::vector<reader::FoundValue> rows_;
  std::vector<std::string> names_;  // Of those rows or else of classes, as the question has them.
  std::vector<std::string> classes_;
  std::vector<std::string> starts_;
  std::vector<std::string> required_;  // Names that a passage must hold.
  std::string asked_;                  // What is asked about them, of which it must hold some.
  std::string loneWord_;               // Of a question that has no name and only one weighty word.
  double leastRelevance_ = kLeastEvidence;
  bool asksForFigure_ = false;
  std::string counted_;
  std::vector<Citation> passages_;
};

}  // namespace

void answerByRetrieval(Inquiry& inquiry, Answer& answer) { Retrieval(inquiry, answer).run(); }

bool asksForExplanation(std::string_view text, const Phrasebook& phrases) {
  return !MarkedText(text).all(phrases.explanationWords).empty();
}

}  // namespace coa::ask
