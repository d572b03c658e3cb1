#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "ask/graph/graph.h"
#include "ask/inquiry.h"

// What lies one step from a row or a term, as far as the caller may read it.
namespace coa::ask {

enum class Direction : std::uint8_t { Out, In, Both };

// The neighbours of one entity by one predicate, in one direction.
struct Fan {
  std::string from;
  std::string predicate;
  std::string label;
  bool isOutward = true;
  std::vector<std::string> to;
};

// Its statements throw OutOfTime.
class Neighbourhood {
 public:
  Neighbourhood(const Session& session, const TimeLimit& limit);

  // Raises 42704, with the nearest names, for a term of the namespace's vocabulary that does not exist.
  void checkTerm(const std::string& iri) const;
  // Those of the IRIs that the caller may know of, with their types and labels.
  std::vector<Entity> describe(const std::vector<std::string>& iris);
  // Of described entities. A fan of rows stops at `most`.
  std::vector<Fan> around(const std::vector<std::string>& iris, Direction direction, std::size_t most);
  // The rows of a table that hold a value.
  std::vector<std::string> rowsWith(const reader::FoundValue& value, std::size_t most);
  bool isTerm(const std::string& iri) const;

 private:
  // A graph pattern from ?from to ?to.
  struct Way {
    std::string pattern;
    std::string predicate;
    bool isOutward = true;

    auto operator<=>(const Way&) const = default;
  };

  std::vector<base::ResultRow> select(const std::string& sparql, std::size_t most);
  std::optional<Entity> describeTerm(const std::string& iri) const;
  void findClasses(const std::vector<std::string>& rows);
  std::vector<std::string> namingPatterns(const std::string& row) const;
  std::map<std::string, std::string> findLabels(const std::vector<std::string>& rows);
  Entity describeRow(const std::string& iri, const std::string& label) const;
  std::string labelOfTerm(const std::string& iri) const;
  void addMappedWays(const Topic& topic, std::set<Way>& ways) const;
  void addTermFans(const std::string& iri, std::vector<Fan>& fans) const;
  void follow(const Way& way, std::span<const std::string> from, std::size_t most, std::vector<Fan>& fans);

  const Session& session_;
  const TimeLimit& limit_;
  const Outline& outline_;
  schema::Catalog& catalog_;
  std::set<schema::TableName> junctions_;
  std::set<Way> storedWays_;
  std::set<Way> axiomWays_;
  std::map<std::string, std::vector<std::string>> classes_;  // Of rows.
};

}  // namespace coa::ask
