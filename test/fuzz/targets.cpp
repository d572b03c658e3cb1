#include "fuzz/targets.h"

#include <pg_query.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <ranges>
#include <stdexcept>

#include "act/declaration.h"
#include "base/cancellation.h"
#include "base/error.h"
#include "fuzz/store.h"
#include "mapping/template.h"
#include "metric/interchange/importer.h"
#include "rdf/percent_encoding.h"
#include "reader/reader.h"
#include "relational/printer.h"
#include "rewrite/compiler.h"
#include "sparql/parser.h"

namespace coa::fuzz {
namespace {

void require(bool holds, const std::string& otherwise) {
  if (!holds) {
    throw std::logic_error(otherwise);
  }
}

std::vector<std::string> linesOf(std::string_view text) {
  std::vector<std::string> lines;
  for (const auto line : std::views::split(text, '\n')) {
    lines.emplace_back(line.begin(), line.end());
  }
  return lines;
}

// Text that got out of its quotes would show as a syntax error.
void requireValidSql(const std::string& sql) {
  const PgQueryParseResult parsed = pg_query_parse(sql.c_str());
  const std::string error = parsed.error == nullptr ? "" : parsed.error->message;
  pg_query_free_parse_result(parsed);
  require(error.empty(), "the generated SQL is not valid: " + error + "\n" + sql);
}

bool readSparql(std::string_view text) {
  static mapping::RuleIndex rules(store().version());
  const base::VersionInfo& info = rules.version().info();
  const sparql::Query query = sparql::parse(text, {info.baseIri, info.vocabularyIri()});
  const auto form = std::array{rewrite::ResultForm::Natural, rewrite::ResultForm::Terms, rewrite::ResultForm::Json};
  const rewrite::Compiled compiled =
      rewrite::compile({.query = query, .text = text, .form = form.at(text.size() % form.size())}, rules, store());
  require(compiled.specialization.parametersFor(query.constants).has_value(), "a plan does not fit its own query");
  requireValidSql(relational::printSql(compiled.tree));
  return true;
}

// The first line is a template. The others are values for its columns, and IRIs to match against it.
bool readTemplate(std::string_view text) {
  std::vector<std::string> lines = linesOf(text);
  const mapping::Template parsed = mapping::Template::parse(text.substr(0, text.find('\n')));
  const mapping::Template again = mapping::Template::parse(parsed.text());
  require(again.fragments == parsed.fragments && again.columns == parsed.columns, "a template reads back changed");
  if (!mapping::isInvertible(parsed.fragments)) {
    return true;
  }
  const auto iriOf = [&](const std::vector<std::string>& values) {
    std::string iri = parsed.fragments[0];
    for (std::size_t i = 0; i < values.size(); ++i) {
      iri += rdf::encodeIriSegment(values[i]) + parsed.fragments[i + 1];
    }
    return iri;
  };
  for (const std::string& iri : lines) {
    const auto values = mapping::invert(parsed.fragments, iri);
    require(!values || iriOf(*values) == iri, "an IRI matches values that give another");
  }
  lines.resize(parsed.columns.size() + 1);
  const std::vector<std::string> values(lines.begin() + 1, lines.end());
  const std::string iri = iriOf(values);
  require(mapping::invert(parsed.fragments, iri) == values, "an IRI does not give back its values");
  require(mapping::mayOverlap(parsed.fragments, {iri}) && mapping::mayOverlap({iri}, parsed.fragments),
          "a template is said not to meet its own IRI");
  return true;
}

// The last line is the question, and the others were asked before it.
bool readQuestion(std::string_view text) {
  static const std::shared_ptr<const base::Version> kVersion = store().version();
  static metric::Library library(*kVersion);
  static reader::Knowledge knowledge(library);
  reader::Request request{.now = "2025-03-14 09:30:00", .history = linesOf(text)};
  if (!request.history.empty()) {
    request.question = request.history.back();
    request.history.pop_back();
  }
  request.selection = {kVersion->info().baseIri + "customers/1"};
  const reader::Caller caller{store(), [](const std::string& sql, int /*milliseconds*/) {
                                requireValidSql(sql);
                                return std::optional(Store::storedValues(sql));
                              }};
  const reader::Reading reading = reader::read(request, knowledge, caller);
  if (reading.outcome != reader::Outcome::Understood) {
    require(!reading.sentence.empty(), "a question was declined in silence");
    return false;
  }
  requireValidSql(relational::printSql(reading.query));
  return !reader::sayResult(reading, {}, false).empty();
}

bool readActions(std::string_view text) {
  const nlohmann::json read = act::readDeclarations(text);
  require(nlohmann::json::parse(read.dump()) == read, "the declarations do not survive as JSON");
  return read.at("faults").empty();
}

// Takes every fact and publishes nothing.
class Scratch final : public metric::interchange::Destination {
 public:
  std::shared_ptr<const base::Version> version() override { return store().version(); }
  schema::Catalog& catalog() override { return store(); }
  base::SqlRunner& runner() override { return store(); }
  void isolate(const std::function<void()>& work) override { work(); }
  metric::interchange::Added addFacts(const std::string& facts) override {
    return {std::vector<metric::interchange::Verdict>(nlohmann::json::parse(facts).size())};
  }
  void publish(const std::string& upserts, const std::string& /*removals*/) override {
    require(nlohmann::json::accept(upserts), "the items are not JSON");
  }
};

bool readMetrics(std::string_view text) {
  Scratch scratch;
  return !metric::interchange::importMetrics(text, "{}", scratch).empty();
}

// As the server's errors, it has no relation to coa's own.
struct Cancelled {};

class Statement {
 public:
  Statement() {
    static int checkpointsLeft;
    checkpointsLeft = 200000;
    base::setCheckpointHandler([] {
      if (--checkpointsLeft < 0) {
        throw Cancelled();
      }
    });
  }
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;
  ~Statement() { base::setCheckpointHandler(nullptr); }
};

}  // namespace

std::span<const Target> targets() {
  static constexpr std::array kTargets{
      Target{"sparql", "sparql", readSparql},
      Target{"templates", "mapping", readTemplate},
      Target{"questions", "reader/language", readQuestion},
      Target{"actions", "act", readActions},
      Target{"metrics", "metric", readMetrics},
  };
  return kTargets;
}

bool run(const Target& target, std::string_view bytes) {
  std::string text;
  icu::UnicodeString::fromUTF8(bytes).toUTF8String(text);
  std::erase(text, '\0');
  // With no terminator or spare capacity, a read past the end is caught.
  const std::vector<char> exact(text.begin(), text.end());
  try {
    const Statement statement;
    return target.read({exact.data(), exact.size()});
  } catch (const base::Error& error) {
    require(error.sqlState() != sqlstate::kInternalError, error.message());
    return false;
  } catch (const Cancelled&) {
    return false;
  }
}

}  // namespace coa::fuzz
