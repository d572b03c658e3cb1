#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/sql_runner.h"
#include "metric/library.h"
#include "relational/relation.h"
#include "schema/table.h"

// From a plain question to a query, with no language model.
namespace coa::reader {

class Vocabulary;
struct Query;

// What the reader derives from one version, on first use. It holds nothing that depends on the caller.
class Knowledge {
 public:
  explicit Knowledge(metric::Library& library);
  Knowledge(const Knowledge&) = delete;
  Knowledge& operator=(const Knowledge&) = delete;
  ~Knowledge();

  metric::Library& library() { return library_; }
  const Vocabulary& vocabulary();

 private:
  metric::Library& library_;
  std::unique_ptr<Vocabulary> vocabulary_;
};

// The database as the caller sees it.
struct Caller {
  schema::Catalog& catalog;
  // Runs a SELECT as the caller. Nothing, when it took more than so many milliseconds.
  std::function<std::optional<std::vector<base::ResultRow>>(const std::string& sql, int milliseconds)> lookUp;
};

// Holds in the whole answer: the column, as "table.column" or in words, has one of the values.
struct Dimension {
  std::string name;
  std::vector<std::string> values;
};

struct Request {
  std::string question;
  std::string now;                     // Starts with the local time, as "2025-03-14 09:30:00".
  bool nowIsGiven = false;             // Then it also stands in for now() in metrics.
  std::vector<std::string> history;    // Earlier questions, oldest first.
  std::vector<std::string> selection;  // The IRIs of the rows that "this one" means.
  std::vector<Dimension> dimensions;
  bool mayRun = true;       // Whether two readings may be run, to see if they agree.
  std::optional<int> tier;  // 1 reads only with governed metrics, and 2 only without.
};

enum class Outcome : std::uint8_t { Understood, Ambiguous, Declined };

enum class ColumnRole : std::uint8_t { Attribute, Category, Time, Measure };

struct ResultColumn {
  std::string label;  // In the question's language, where the catalog has words in it.
  ColumnRole role = ColumnRole::Attribute;
};

// Words of the question that are a stored value, or the meaning of a stored code.
struct FoundValue {
  std::string words;
  schema::TableName table;
  std::string column;
  std::string value;
};

struct LookUps {
  int statements = 0;
  double milliseconds = 0;
  int capMilliseconds = 0;
  bool cutShort = false;
};

struct Reading {
  Outcome outcome = Outcome::Declined;
  std::string language;  // "en" or "ko". The sentences below are in it.
  std::string words;     // How the question was understood.
  std::string sentence;  // The choice to make, or why not. Empty when understood.
  std::vector<std::string> choices;
  std::vector<std::string> unknownWords;
  double confidence = 0;
  std::string rationale;
  std::string summary;  // For the trace, in English.
  LookUps lookUps;
  std::vector<FoundValue> values;

  // The rest is set only when understood.
  int tier = 0;
  relational::RelationPtr query;      // A Select, ready to print. Privileges are checked.
  std::vector<ResultColumn> columns;  // One for each of its outputs.
  bool singleRow = false;
  std::shared_ptr<const Query> meaning;  // What `query` was lowered from.
};

// Raises 42501 when the best reading needs what the caller may not read.
Reading read(const Request& request, Knowledge& knowledge, const Caller& caller);

// The sentence of an understood question. `more` says that rows were cut off.
std::string sayResult(const Reading& reading, const std::vector<base::ResultRow>& rows, bool more);
std::string sayNotRun(const Reading& reading);

// What a question touches, whether or not it can be read. All of it is readable by the caller.
struct Relevance {
  std::string language;
  std::vector<std::string> classes;  // IRIs, best first, then those that join them.
  std::vector<std::string> metrics;
  std::vector<FoundValue> values;
  LookUps lookUps;
};

Relevance relevantTo(std::string_view question, Knowledge& knowledge, const Caller& caller);

}  // namespace coa::reader
