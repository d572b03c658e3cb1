#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "reader/catalog/routes.h"

// What a phrase means. Everything in a frame is placed by a path from its root table, and two things whose paths
// start alike are about the same rows for as long as they do.
namespace coa::reader {

struct Condition;
struct Query;

enum class ConstantKind : std::uint8_t { Number, Text, Period };

struct Constant {
  ConstantKind kind = ConstantKind::Text;
  std::string text;
  double low = 0;   // A number, or the first day of a period, counted from 1970.
  double high = 0;  // The day after a period.
  bool yearless = false;
  std::string_view unit;
};

// As the unit of a text: it is the English name of a day of the week.
inline constexpr std::string_view kWeekday = "weekday";

enum class TermKind : std::uint8_t {
  Row,
  Column,
  Metric,
  Formula,
  SomeCount,  // "the count", of whatever the rest of the question counts.
};

// Which columns show a row.
enum class Detail : std::uint8_t { Key, Name, NameAndKey, Everything };

// As the operation of a test's subject: the test is between its two operands.
inline constexpr char kCompared = '~';

// The time from the first operand to the second, in units of as many seconds as the term's id.
inline constexpr char kElapsed = 't';

struct Term {
  TermKind kind = TermKind::Row;
  Path path;
  int id = 0;  // Of the table, column or metric.
  Aggregate aggregate = Aggregate::None;
  Aggregate overGroups = Aggregate::None;  // The average of "the average number of orders per customer". The sum, as a
                                           // divisor, is the whole of a share.
  Grain grain = Grain::None;
  Detail detail = Detail::NameAndKey;
  bool distinct = false;
  bool isTally = false;       // "the number of citations", where a column holds that number.
  bool asNumber = false;      // Text that holds numbers.
  bool isGeneric = false;     // Called just "name" or "id", with no word of whose it is.
  bool isMetricTime = false;  // Stands for the time column of each metric.
  char operation = 0;         // Of a formula: '/', '%', '-', '+' or '*'.
  std::vector<Term> operands;
  std::vector<Condition> filter;

  bool isAggregated() const;
  bool isPlain() const { return kind == TermKind::Column && aggregate == Aggregate::None; }
  bool isRow() const { return kind == TermKind::Row && aggregate == Aggregate::None; }
  bool isShareOfTotal() const { return operands.size() == 2 && operands[1].overGroups == Aggregate::Sum; }
};

enum class ConditionKind : std::uint8_t {
  Present,  // There is a row at the subject's path.
  Test,
  InClass,  // The subject's id is that of a defined class.
  All,
  Any,
  Scope,  // The parts hold for the owner, over rows of their own.
  Among,  // The owner is one of the query's results.
};

struct Condition {
  ConditionKind kind = ConditionKind::Present;
  bool negated = false;
  Term subject;
  Op op = Op::Equal;
  std::vector<Constant> values;
  std::optional<Term> owner;  // Also of a test on an aggregate: what it is aggregated for.
  std::vector<Condition> parts;
  std::shared_ptr<const Query> query;  // Also of a test: its one value. An empty one is the average over owners.
  std::vector<Term> within;  // The query then has a value for each of these, and the row is compared with its own.
};

using Conditions = std::vector<Condition>;

struct SortKey {
  Term term;
  bool descending = false;
};

// A superlative.
struct Pick {
  SortKey key;
  std::optional<Term> owner;
  int nth = 0;  // 2 for "the second highest".
};

struct Frame {
  int root = 0;
  std::vector<Term> outputs;
  std::vector<Term> groups;
  Conditions conditions;
  std::vector<SortKey> order;
  std::optional<Pick> pick;
  std::optional<int> decimals;
  int limit = 0;
  std::optional<Path> thing;  // The rows that the phrase says it is about.
  Path port;                  // Where other things join it, if it was named by a role.
  bool fromBottom = false;    // Of the limit.
  bool distinct = false;
  bool isValue = false;  // A stored value and no more.
  bool isBreakdown = false;
  bool needsGroups = false;
  bool asksWhether = false;  // There are any such rows.
  bool namesColumn = false;  // Of a value: the question says which column has it.
  bool isClosed = false;     // No noun can stand before it.
  bool isSomeone = false;    // What "who" may be.
  bool isPlural = false;
  bool isParticiple = false;
  bool isVerbal = false;        // The word for it may be a verb.
  bool isLoose = false;         // Named by part of its name, or by another word.
  bool isUniversal = false;     // Said with "all".
  bool impliesTime = false;     // It is about a time, and names no column.
  bool guessesTime = false;     // It took a time column that is about some particular event.
  bool guessesRanking = false;  // It is ranked by an amount that no word names.
  bool hasBarePeriod = false;   // It was given a period with no column or verb.

  bool isThing() const { return outputs.size() == 1 && outputs[0].isRow(); }
  bool isField() const { return outputs.size() == 1 && !outputs[0].isRow(); }
  bool isOneOutput() const { return outputs.size() == 1 && groups.empty() && order.empty(); }
  bool isGroup() const { return outputs.empty() && !groups.empty(); }
  // Says nothing but which table or column.
  bool isBare() const;
};

using FramePtr = std::shared_ptr<const Frame>;

// A frame with nothing left open.
struct Query {
  int root = 0;
  std::vector<Term> outputs;
  std::vector<Term> groups;
  Conditions conditions;
  Conditions having;
  std::vector<SortKey> order;
  std::vector<Term> partition;  // The limit holds within each of these.
  int limit = 0;
  std::optional<int> decimals;  // To which the figures that it shows are rounded.
  bool withTies = false;
  int nth = 0;  // In place of the first rows, all that have the value of this rank.
  bool asksWhether = false;
  bool distinct = false;
  bool grouped = false;
};

bool testsAggregate(const Condition& condition);
bool onlyAggregates(const Frame& frame);
bool hasMetric(const Frame& frame);

Term rowAt(Path path, int table);
Term rowOf(const Model& model, int root, const Path& path);
Term columnTerm(int column);
Condition presenceAt(Path path);
Frame thingOf(int table);
Frame fieldOf(const Model& model, int column);
// The rows that have one of those values in the column.
Frame valueFrame(const Model& model, int column, const std::vector<std::string>& stored);
Frame conditionOn(int table, Condition condition);

// The same for things that mean the same, and in practice for no others.
std::uint64_t hashOf(const Term& term);
std::uint64_t hashOf(const Condition& condition);
std::uint64_t hashOf(const Conditions& conditions);
std::uint64_t hashOf(const Frame& frame);
std::uint64_t hashOf(const Query& query);
std::uint64_t hashOf(const Constant& constant);
std::uint64_t mixed(std::uint64_t hash, std::uint64_t value);

// Unless it is there already.
void addTerm(std::vector<Term>& terms, Term term);
void addConditions(Conditions& conditions, Conditions more);
bool hasTerm(const std::vector<Term>& terms, const Term& term);
// Whether they are one row or one column, whatever is computed from it.
bool samePlace(const Term& left, const Term& right);

}  // namespace coa::reader
