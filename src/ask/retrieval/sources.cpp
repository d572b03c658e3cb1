#include "ask/retrieval/sources.h"

#include <algorithm>

#include "ask/graph/walk.h"
#include "ask/retrieval/passages.h"
#include "ask/retrieval/quote.h"
#include "ask/tokens.h"
#include "schema/quoting.h"

namespace coa::ask {
namespace {

constexpr std::size_t kHits = 10;
constexpr std::size_t kMostStarts = 8;
constexpr Reach kAroundAnswer{.depth = 1, .fanOut = 5, .mostRelationships = 60};

}  // namespace

std::string Sources::namespaceLiteral() const { return schema::quoteString(inquiry_.namespaceName()); }

// `work` says what it found.
bool Sources::attempt(const std::string& step, int milliseconds,
                      const std::function<std::string(const TimeLimit&)>& work) {
  try {
    inquiry_.finishStep(step, "ok", work(TimeLimit(milliseconds, inquiry_.session.deadline)));
    return true;
  } catch (const OutOfTime&) {
    inquiry_.finishStep(step, "failed", "its time ran out; it has " + std::to_string(milliseconds) + " ms");
  } catch (const BadQuery& fault) {
    inquiry_.finishStep(step, "failed", fault.message());
  }
  inquiry_.cutShort = true;
  return false;
}

bool Sources::hasDocuments() {
  if (!inquiry_.hasDocuments) {
    const Statement any{"SELECT true FROM coa.documents WHERE namespace = " + namespaceLiteral() + " LIMIT 1"};
    try {
      const std::optional<Rows> found = database_.run(any, 1, std::nullopt);
      inquiry_.hasDocuments = found && !found->rows.empty();
    } catch (const FailedRun&) {
      inquiry_.hasDocuments = false;  // A cap that refuses this would refuse any search.
    }
  }
  return *inquiry_.hasDocuments;
}

double Sources::countPassages() {
  const Statement sum{"SELECT sum(chunks) FROM coa.documents WHERE namespace = " + namespaceLiteral()};
  const std::optional<Rows> found = database_.run(sum, 1, std::nullopt);
  return found ? numberIn(found->rows.at(0).cells[0]).value_or(0) : 0;
}

std::vector<Citation> Sources::runSearch(const std::string& query, const TimeLimit& limit, bool byWords) {
  const std::string sql =
      "SELECT document, chunk, heading, page, text, score, relevance, similarity FROM coa.search_passages(" +
      schema::quoteString(query) + ", " + std::to_string(kHits) + ", " + (byWords ? R"('{"mode": "words"}')" : "NULL") +
      ", " + namespaceLiteral() + ")";
  std::vector<Citation> passages;
  for (const base::ResultRow& row : limit.run(database_, {.sql = sql, .isDispensable = true}, kHits)) {
    const auto number = [&](std::size_t cell) { return numberIn(row.cells[cell]).value_or(0); };
    passages.push_back({.document = *row.cells[0],
                        .chunk = static_cast<int>(number(1)),
                        .heading = row.cells[2],
                        .page = row.cells[3] ? std::optional(static_cast<int>(number(3))) : std::nullopt,
                        .text = row.cells[4].value_or(""),
                        .score = number(5),
                        .relevance = number(6),
                        .similarity = number(7)});
    passages.back().quote = quoteFrom(passages.back(), query);
  }
  return passages;
}

std::optional<std::vector<Citation>> Sources::search(const std::string& query) {
  std::vector<Citation> passages;
  if (!hasDocuments()) {
    inquiry_.finishStep("search", "skipped", "the namespace has no document that the caller may read");
    return passages;
  }
  const auto find = [&](bool byWords) {
    return attempt("search", inquiry_.options.searchMilliseconds, [&](const TimeLimit& limit) {
      passages = runSearch(query, limit, byWords);
      return counted(passages.size(), "passage") + (byWords ? ", by their words alone" : "");
    });
  };
  // An embedding model that is down or slow leaves the words.
  const bool isFound = find(false) || (database_.model(llm::Purpose::Embedding) != nullptr && find(true));
  return isFound ? std::optional(std::move(passages)) : std::nullopt;
}

std::optional<std::vector<Mention>> Sources::passagesNaming(const std::vector<Sought>& sought, std::size_t most) {
  std::vector<Mention> mentions;
  const auto findAll = [&](const TimeLimit& limit) {
    std::vector<std::string> names;
    for (auto value = sought.begin(); value != sought.end() && mentions.empty(); ++value) {
      std::vector<Citation> passages = runSearch(value->name + " " + value->context, limit, true);
      std::erase_if(passages, [&](const Citation& passage) {
        return !holdsName(passage, value->name) || (!value->context.empty() && !holdsSomeOf(passage, value->context));
      });
      // One passage of each document, and only in the question's language if there are such.
      const auto isInLanguage = [&](const Citation& passage) {
        return &phrasebookFor(passage.text) == &inquiry_.phrases;
      };
      const bool hasOwn = std::ranges::any_of(passages, isInLanguage);
      for (Citation& passage : passages) {
        const auto isOfDocument = [&](const Mention& other) { return other.passage.document == passage.document; };
        if (mentions.size() < most && isInLanguage(passage) == hasOwn && std::ranges::none_of(mentions, isOfDocument)) {
          passage.quote = quoteFrom(passage, value->name);
          mentions.push_back({value->name, std::move(passage)});
        }
      }
      names.push_back(value->name);
    }
    return counted(mentions.size(), "passage") + " for " + quotedList(names);
  };
  const bool isDone =
      sought.empty() || !hasDocuments() || attempt("search", inquiry_.options.searchMilliseconds, findAll);
  return isDone ? std::optional(std::move(mentions)) : std::nullopt;
}

// Rows, or else the classes.
std::vector<std::string> Sources::mentionsIn(const Citation& passage, const TimeLimit& limit) {
  const std::string sql =
      "SELECT iri, kind FROM coa.mentions(" + schema::quoteString(passage.document) + ", " +
      std::to_string(passage.chunk) + ", NULL, " + namespaceLiteral() +
      ") WHERE kind IN ('row', 'class') GROUP BY iri, kind ORDER BY kind DESC, min(start_offset), iri";
  const std::vector<base::ResultRow> rows = limit.run(database_, {.sql = sql, .isDispensable = true}, kMostStarts);
  std::vector<std::string> iris;
  for (const base::ResultRow& row : rows) {
    if (row.cells[1] == rows[0].cells[1]) {
      iris.push_back(*row.cells[0]);
    }
  }
  return iris;
}

std::optional<Graph> Sources::walkFrom(std::vector<std::string> iris, const std::vector<reader::FoundValue>& values,
                                       const std::vector<Citation>& passages) {
  Graph graph;
  if ((iris.empty() && values.empty() && passages.empty()) ||
      (iris.empty() && inquiry_.session.knowledge.version().info().number == 0)) {
    return std::nullopt;
  }
  attempt("walk", inquiry_.options.walkMilliseconds, [&](const TimeLimit& limit) {
    Neighbourhood neighbourhood(inquiry_.session, limit);
    for (const reader::FoundValue& value : values) {
      std::ranges::move(neighbourhood.rowsWith(value, kAroundAnswer.fanOut), std::back_inserter(iris));
    }
    for (auto passage = passages.begin(); passage != passages.end() && iris.size() < kMostStarts; ++passage) {
      std::ranges::copy_if(mentionsIn(*passage, limit), std::back_inserter(iris),
                           [&](const std::string& iri) { return std::ranges::count(iris, iri) == 0; });
    }
    iris.resize(std::min(iris.size(), kMostStarts));
    graph = walk(neighbourhood, iris, kAroundAnswer);
    if (graph.outOfTime) {
      throw OutOfTime{};
    }
    return std::to_string(graph.entities.size()) + " entities and " +
           counted(graph.relationships.size(), "relationship");
  });
  return graph.entities.empty() ? std::nullopt : std::optional(std::move(graph));
}

}  // namespace coa::ask
