#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ask/change/periods.h"
#include "ask/inquiry.h"
#include "metric/compiler.h"
#include "reader/wording.h"

namespace coa::ask {

// Something that a figure can be split by: the rows of a table, or the values of a column.
struct Splitter {
  std::string label;
  std::vector<std::string> keys;           // As a metric query takes them.
  std::vector<std::string> names;          // What a row is called by. Empty for a column, and for rows with only a key.
  const reader::Table* table = nullptr;    // Set for rows.
  const reader::Column* column = nullptr;  // Set for a stored column.

  bool isBareKey() const { return names.empty() && (table != nullptr || (column != nullptr && column->isIdentifier)); }
};

// The figure whose change is to be explained, as a metric query that lacks only its period.
class Subject {
 public:
  // Throws Unexplained.
  Subject(const Inquiry& inquiry, const reader::Reading& reading, const reader::Language& language, Day today);

  std::string label() const { return wording_.labelOf(query_.outputs[0]); }
  // With its conditions.
  std::string inWords() const { return wording_.ofQuery(query_); }
  std::string timeLabel() const { return wording_.labelOf(time_); }
  bool countsRows() const;
  // The one that stood alone in the question.
  const std::optional<Period>& period() const { return period_; }
  bool namesSplitters() const { return !groups_.empty(); }

  Timeline timeline(const TimeLimit& limit) const;
  // Those that the question names, or else all that the joins lead to, the likeliest first.
  std::vector<Splitter> splitters() const;
  // The keys, the names, the figure, and for a ratio its numerator and denominator.
  metric::Compiled compile(const Splitter& splitter, const Period& period) const;

 private:
  struct Place {
    reader::Path path;
    int table = 0;
  };

  reader::Term figureOf(reader::Term output) const;
  std::vector<Place> places() const;
  void liftPeriod();
  void findTime();
  metric::Query write(const reader::Query& query, std::vector<reader::Term> keys) const;
  std::vector<std::string> spell(const reader::Path& path, const std::vector<int>& columns) const;
  std::string withRoles(std::string label, const reader::Path& path) const;
  Splitter byRows(const Place& place) const;
  Splitter byColumn(const reader::Path& path, int id) const;
  bool isCategory(const reader::Column& column, bool isOfFact) const;

  const Inquiry& inquiry_;
  const reader::Model& model_;
  const ChangeWords& words_;
  reader::Wording wording_;
  Day today_;
  reader::Query query_;
  std::vector<reader::Term> aggregates_;
  std::vector<reader::Term> groups_;
  reader::Term time_;
  std::optional<Period> period_;
  metric::Query written_;
  std::string timeText_;
};

}  // namespace coa::ask
