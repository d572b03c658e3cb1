#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "reader/catalog/routes.h"

namespace coa::reader {

enum class NameKind : std::uint8_t {
  Table,
  Class,
  Role,  // The rows that a link leads to: "manager".
  Metric,
  Counted,  // What a metric counts: "visits", from "number of visits".
  Column,
  Age,    // Of a date of birth.
  Shown,  // "name", for whatever the table's rows are called by.
  Facet,  // The word that some of a table's columns start with: "billing".
  Flag,
  Code,
};

struct NamePart {
  int word = 0;
  double omission = kNever;  // The cost of leaving it out.
  bool suffices = true;      // Whether it can stand for the name without any other such part.
};

// One way to call something. Its words may come in any order.
struct Name {
  NameKind kind = NameKind::Table;
  int table = 0;
  int target = 0;  // The table, class, link, metric or column.
  std::vector<NamePart> parts;
  double cost = 0;
  std::string text;
  std::string code;
  bool isSynonym = false;
};

// Every name in one version, indexed by word, so that finding one takes a time that does not grow with the catalog.
class Vocabulary {
 public:
  explicit Vocabulary(const base::Version& version);
  Vocabulary(const Vocabulary&) = delete;
  Vocabulary& operator=(const Vocabulary&) = delete;

  const Model& model() const { return model_; }
  const std::vector<Name>& names() const { return names_; }
  const std::string& word(int id) const { return words_[id]; }
  // -1 for a word that no name has.
  int find(const std::string& word) const;
  std::span<const int> withStem(const std::string& stem) const;
  std::span<const int> startingAs(const std::string& word) const;
  // Names, in the order of their tables.
  std::span<const int> namesWith(int word) const { return postings_[word]; }
  std::span<const int> namesWith(int word, int table) const;
  // Those of tables, classes and metrics alone.
  std::span<const int> titlesWith(int word) const { return titles_[word]; }

  // Kept for the next question about the same tables.
  std::shared_ptr<const Routes> routesAmong(std::vector<int> tables) const;

 private:
  int intern(const std::string& word);
  void add(Name name, const Words& words, const std::vector<NamePart>& parts = {});
  void addSynonyms(Name name, const ontology::Words& said);
  void addTable(int id);
  void addColumn(int id);
  void addFacets(int table);
  void addRole(int link);
  void addMetric(int id);

  Model model_;
  std::vector<Name> names_;
  Words words_;
  WordSet wholeNames_;                          // Of tables,
  WordSet tableNames_;                          // and the same without their endings too.
  std::unordered_map<std::string, int> heads_;  // How many tables have the word as their noun.
  std::unordered_map<std::string, int> ids_;
  std::unordered_map<std::string, std::vector<int>> stems_;
  std::unordered_map<std::string, std::vector<int>> starts_;
  std::vector<std::vector<int>> postings_;
  std::vector<std::vector<int>> titles_;
  mutable std::map<std::vector<int>, std::shared_ptr<const Routes>> routes_;
};

}  // namespace coa::reader
