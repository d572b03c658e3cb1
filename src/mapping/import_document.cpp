#include "mapping/import_document.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "base/cancellation.h"
#include "base/limits.h"
#include "rdf/reader.h"
#include "text/nearest.h"

namespace coa::mapping {
namespace {

constexpr auto kMappingProperties = std::to_array<std::string_view>({"rr:child",
                                                                     "rr:class",
                                                                     "rr:column",
                                                                     "rr:constant",
                                                                     "rr:datatype",
                                                                     "rr:graph",
                                                                     "rr:graphMap",
                                                                     "rr:inverseExpression",
                                                                     "rr:joinCondition",
                                                                     "rr:language",
                                                                     "rr:logicalTable",
                                                                     "rr:object",
                                                                     "rr:objectMap",
                                                                     "rr:parent",
                                                                     "rr:parentTriplesMap",
                                                                     "rr:predicate",
                                                                     "rr:predicateMap",
                                                                     "rr:predicateObjectMap",
                                                                     "rr:sqlQuery",
                                                                     "rr:sqlVersion",
                                                                     "rr:subject",
                                                                     "rr:subjectMap",
                                                                     "rr:tableName",
                                                                     "rr:template",
                                                                     "rr:termType",
                                                                     "coa:base",
                                                                     "coa:column",
                                                                     "coa:key",
                                                                     "coa:trimsPadding"});

// Empty for a property of another vocabulary, such as a comment.
std::string_view propertyOf(const rdf::Quad& quad) {
  const std::string& iri = quad.predicate.text;
  const bool standard = iri.starts_with(rdf::kRr);
  if (!standard && !iri.starts_with(kExtension)) {
    return {};
  }
  const std::string name = standard ? "rr:" + iri.substr(rdf::kRr.size()) : "coa:" + iri.substr(kExtension.size());
  if (const auto* found = std::ranges::find(kMappingProperties, name); found != kMappingProperties.end()) {
    return *found;
  }
  const std::vector<std::string> nearest =
      text::nearestNames(name, {kMappingProperties.begin(), kMappingProperties.end()}, 1);
  throw LocatedError(quad.line, base::Error(sqlstate::kInvalidObjectDefinition, "unknown property " + name)
                                    .withHint(nearest.empty() ? "" : "Did you mean " + nearest[0] + "?"));
}

bool marksTriplesMap(std::string_view property) {
  return property == "rr:logicalTable" || property == "rr:subjectMap" || property == "rr:subject" ||
         property == "rr:predicateObjectMap";
}

}  // namespace

base::Error LocatedError::placed(const std::string& subject) const {
  const std::string place = (subject.empty() ? "mapping" : subject) + " at line " + std::to_string(line_);
  return base::Error(sqlState(), place + ": " + message()).withDetail(detail()).withHint(hint());
}

LocatedError Statement::invalid(const std::string& message, std::string hint) const {
  return {line, base::Error(sqlstate::kInvalidObjectDefinition, message).withHint(std::move(hint))};
}

const std::string& Statement::text() const {
  if (object.kind != rdf::TermKind::Literal) {
    throw invalid(std::string(property) + " must be a string");
  }
  return object.text;
}

const std::string& Statement::iri() const {
  if (object.kind != rdf::TermKind::Iri) {
    throw invalid(std::string(property) + " must be an IRI");
  }
  if (object.text.size() > limits::kMappingNameBytes) {
    throw LocatedError(line,
                       {sqlstate::kProgramLimitExceeded, "IRI of " + std::string(property) + " is longer than " +
                                                             std::to_string(limits::kMappingNameBytes) + " bytes"});
  }
  return object.text;
}

std::vector<const Statement*> Resource::all(std::string_view property) {
  base::checkpoint();
  std::vector<const Statement*> found;
  if (const auto entry = statements.find(property); entry != statements.end()) {
    for (Statement& statement : entry->second) {
      statement.used = true;
      found.push_back(&statement);
    }
  }
  return found;
}

const Statement* Resource::atMostOne(std::string_view property) {
  const std::vector<const Statement*> found = all(property);
  if (found.size() > 1) {
    throw found[1]->invalid(std::string(property) + " is given more than once");
  }
  return found.empty() ? nullptr : found[0];
}

const Statement& Resource::exactlyOne(std::string_view property, std::string_view what) {
  const Statement* found = atMostOne(property);
  if (found == nullptr) {
    throw LocatedError(line,
                       {sqlstate::kInvalidObjectDefinition, std::string(what) + " needs " + std::string(property)});
  }
  return *found;
}

void Resource::finish(std::string_view what) {
  visited = true;
  for (const auto& [property, list] : statements) {
    if (!list.front().used) {
      throw list.front().invalid(std::string(what) + " cannot have " + std::string(property));
    }
  }
}

MappingDocument::MappingDocument(std::string_view text, std::string_view format, std::string_view defaultBase) {
  const std::string triplesMapClass = std::string(rdf::kRr) + "TriplesMap";
  std::set<std::tuple<const Resource*, std::string_view, rdf::Term>> seen;
  rdf::readDocument(text, format, defaultBase, [&](const rdf::Quad& quad) {
    if (quad.predicate.text == rdf::kType && quad.object == rdf::Term::iri(triplesMapClass)) {
      resource(quad.subject, quad.line).isTriplesMap = true;
    }
    const std::string_view property = propertyOf(quad);
    if (property.empty()) {
      return;
    }
    Resource& subject = resource(quad.subject, quad.line);
    if (property == "rr:logicalTable") {
      subject.base = quad.base.empty() ? defaultBase : quad.base;
    }
    subject.isTriplesMap |= marksTriplesMap(property);
    const Statement statement{property, quad.object, quad.line};
    if (quad.object.text.find('\0') != std::string::npos) {
      throw statement.invalid(std::string(property) + " cannot contain the character U+0000");
    }
    if (seen.emplace(&subject, property, quad.object).second) {
      subject.statements[property].push_back(statement);
    }
  });
}

Resource& MappingDocument::objectOf(const Statement& statement) {
  if (statement.object.kind == rdf::TermKind::Literal) {
    throw statement.invalid(std::string(statement.property) + " must be a node, not a literal",
                            "Describe it in square brackets.");
  }
  return resource(statement.object, statement.line);
}

Resource& MappingDocument::resource(const rdf::Term& name, unsigned line) {
  Resource*& known = byName_[name];
  if (known == nullptr) {
    known = &resources_.emplace_back(Resource{name, line});
  }
  return *known;
}

}  // namespace coa::mapping
