#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ask/database.h"
#include "base/version.h"
#include "ontology/terms.h"

namespace coa::ask {

// A property as one class has it.
struct Member {
  ontology::PropertyShape shape;  // From an imported mapping, it holds only what that tells.
  TableColumns reads;

  const std::string& iri() const { return shape.property; }
  // The column of a literal that is stored as it stands.
  std::optional<ColumnName> column() const;
};

// A class with its properties, or the subjects of imported triples maps.
struct Topic {
  ontology::Class term;  // No IRI when the maps give no class.
  std::vector<Member> members;
  std::set<schema::TableName> tables;
  bool induced = true;     // Then its members are all that its rows have.
  std::size_t family = 0;  // The topic at the top of its superclasses.
  std::set<std::size_t> neighbours;
};

// All that a version maps, in one form for induced and imported terms. It holds nothing that depends on the caller.
class Outline {
 public:
  struct Use {
    const Topic* topic;
    const Member* member;
  };

  explicit Outline(const base::Version& version);
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;

  const std::vector<Topic>& topics() const { return topics_; }
  const Topic* topicOf(const std::string& classIri) const;
  const std::vector<Use>& usesOf(const std::string& propertyIri) const;
  const Member* memberAt(const ColumnName& column) const;
  // Whether a link joins the two, or both refer to one key.
  bool links(const ColumnName& one, const ColumnName& other) const;
  // As a query writes it: ":Customer" or "<http://...>".
  std::string spell(const std::string& iri) const;

 private:
  void addInduced(const base::Version& version);
  void addImported(const base::Version& version);
  void connect(std::size_t index);

  std::string vocabulary_;
  std::vector<Topic> topics_;
  std::map<std::string, std::size_t> byClass_;
  std::map<std::string, std::vector<Use>> byProperty_;
  std::map<ColumnName, const Member*> byColumn_;
  std::map<ColumnName, std::set<ColumnName>> parents_;
};

bool mayRead(const TableColumns& columns, schema::Catalog& catalog);
bool mayRead(const Topic& topic, schema::Catalog& catalog);

}  // namespace coa::ask
