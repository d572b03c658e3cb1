#pragma once

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "rdf/term.h"

namespace coa::mapping {

// What coa says about a triples map beyond R2RML. Other processors ignore it.
inline constexpr std::string_view kExtension = "urn:coa:mapping#";

// A fault at a line of the document.
class LocatedError : public base::Error {
 public:
  LocatedError(unsigned line, base::Error error) : base::Error(std::move(error)), line_(line) {}

  unsigned line() const { return line_; }
  // The same fault, with its place in the message. `subject` may be empty.
  base::Error placed(const std::string& subject) const;

 private:
  unsigned line_;
};

struct Statement {
  std::string_view property;  // Such as "rr:column".
  rdf::Term object;
  unsigned line = 0;
  bool used = false;

  LocatedError invalid(const std::string& message, std::string hint = "") const;
  const std::string& text() const;
  const std::string& iri() const;
};

// A node of the document, with its mapping properties. Reading one marks it as used.
struct Resource {
  rdf::Term name;
  unsigned line = 0;
  bool isTriplesMap = false;
  bool visited = false;
  std::string base;  // Of a triples map: the document's at that place, or else the default.
  std::map<std::string_view, std::vector<Statement>> statements;

  std::vector<const Statement*> all(std::string_view property);
  const Statement* atMostOne(std::string_view property);
  // `what` names this node in the error, as in "a join condition".
  const Statement& exactlyOne(std::string_view property, std::string_view what);
  // Refuses a property that nothing has read, which would otherwise be dropped in silence.
  void finish(std::string_view what);
};

// The mapping graph of an R2RML document.
class MappingDocument {
 public:
  MappingDocument(std::string_view text, std::string_view format, std::string_view defaultBase);

  // In the order of their first mention.
  std::deque<Resource>& resources() { return resources_; }
  Resource& objectOf(const Statement& statement);

 private:
  Resource& resource(const rdf::Term& name, unsigned line);

  std::deque<Resource> resources_;
  std::map<rdf::Term, Resource*> byName_;
};

}  // namespace coa::mapping
