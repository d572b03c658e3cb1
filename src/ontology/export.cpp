#include "ontology/export.h"

#include "ontology/axioms.h"
#include "ontology/terms.h"
#include "rdf/turtle_writer.h"

namespace coa::ontology {
namespace {

using rdf::TurtleWriter;

// For what no standard vocabulary says.
constexpr std::string_view kCoaVocabulary = "urn:coa:schema#";

std::string owl(const char* name) { return std::string(rdf::kOwl) + name; }
std::string rdfs(const char* name) { return std::string(rdf::kRdfs) + name; }
std::string sh(const char* name) { return std::string(rdf::kSh) + name; }
std::string skos(const char* name) { return std::string(rdf::kSkos) + name; }

void writeWords(TurtleWriter& out, const Words& words, const std::string& descriptionPredicate) {
  if (!words.description.empty()) {
    out.addText(descriptionPredicate, words.description);
  }
  for (const std::string& synonym : words.synonyms) {
    out.addText(skos("altLabel"), synonym);
  }
}

void writeMeaning(TurtleWriter& out, const std::string& code, const std::vector<std::string>& labels) {
  out.addNested(std::string(kCoaVocabulary) + "meaning", [&] {
    out.addText(skos("notation"), code);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      out.addText(skos(i == 0 ? "prefLabel" : "altLabel"), labels[i]);
    }
  });
}

void writeClass(TurtleWriter& out, const Class& term) {
  out.describe(term.iri);
  out.addIri(rdf::kType, owl("Class"));
  for (const std::string& superClass : term.superClasses) {
    out.addIri(rdfs("subClassOf"), superClass);
  }
  out.addText(rdfs("label"), term.label);
  writeWords(out, term.words, rdfs("comment"));
  if (term.condition) {
    out.addText(std::string(kCoaVocabulary) + "condition", term.condition->text);
  }
}

void writeProperty(TurtleWriter& out, const Property& term) {
  out.describe(term.iri);
  out.addIri(rdf::kType, owl(term.kind == PropertyKind::Link ? "ObjectProperty" : "DatatypeProperty"));
  out.addText(rdfs("label"), term.label);
  writeWords(out, term.words, rdfs("comment"));
}

void writePropertyShape(TurtleWriter& out, const PropertyShape& shape) {
  const rdf::Term one = rdf::Term::literal("1", rdf::kXsdInteger);
  out.addIri(sh("path"), shape.property);
  out.addText(sh("name"), shape.label);
  out.addIri(sh(shape.link ? "class" : "datatype"), shape.link ? shape.link->classIri : shape.datatype);
  if (shape.required) {
    out.add(sh("minCount"), one);
  }
  if (shape.singleValued) {
    out.add(sh("maxCount"), one);
  }
  for (const ValueRule& rule : shape.rules) {
    if (rule.link.empty()) {
      out.add(sh(rule.constraint.c_str()), rule.property.empty() ? rdf::Term::literal(rule.number, rdf::kXsdDecimal)
                                                                 : rdf::Term::iri(rule.property));
    }
  }
  writeWords(out, shape.words, sh("description"));
  for (const auto& [code, labels] : shape.words.meanings) {
    writeMeaning(out, code, labels);
  }
  if (!shape.allowedValues.empty()) {
    std::vector<rdf::Term> values;
    values.reserve(shape.allowedValues.size());
    for (const std::string& value : shape.allowedValues) {
      values.push_back(rdf::Term::literal(value));
    }
    out.endWithList(sh("in"), values);
  }
}

void writeShape(TurtleWriter& out, const Shape& shape) {
  out.describe(shape.iri);
  out.addIri(rdf::kType, sh("NodeShape"));
  out.addIri(sh("targetClass"), shape.targetClass);
  for (const PropertyShape& property : shape.properties) {
    out.addNested(sh("property"), [&] { writePropertyShape(out, property); });
    for (const ValueRule& rule : property.rules) {
      if (!rule.link.empty()) {
        out.addNested(sh("property"), [&] {
          out.addIri(sh(rule.constraint.c_str()), property.property);
          out.endWithList(sh("path"), {rdf::Term::iri(rule.link), rdf::Term::iri(rule.property)});
        });
      }
    }
  }
}

// As it was imported. The number keeps its blank nodes apart from those of the others.
void writeImported(TurtleWriter& out, const base::Item& item, std::size_t number) {
  std::map<std::string, std::size_t> labels;
  const auto relabelled = [&](const rdf::Term& term) {
    if (term.kind != rdf::TermKind::Blank) {
      return term;
    }
    const std::size_t label = labels.emplace(term.text, labels.size() + 1).first->second;
    return rdf::Term::blank("o" + std::to_string(number) + "n" + std::to_string(label));
  };
  for (const rdf::Quad& triple : triplesOf(item)) {
    out.describe(relabelled(triple.subject));
    out.add(triple.predicate.text, relabelled(triple.object));
  }
}

}  // namespace

std::string exportTurtle(const base::Version& version) {
  const base::VersionInfo& info = version.info();
  const std::string vocabulary = info.vocabularyIri();
  TurtleWriter out({{"", vocabulary},
                    {"coa", kCoaVocabulary},
                    {"owl", rdf::kOwl},
                    {"rdfs", rdf::kRdfs},
                    {"sh", rdf::kSh},
                    {"skos", rdf::kSkos},
                    {"xsd", rdf::kXsd}});
  // No version number: a reverted version exports exactly as the one it restores.
  out.describe(info.baseIri + "schema");
  out.addIri(rdf::kType, owl("Ontology"));
  out.addText(rdfs("label"), info.namespaceName);
  for (const base::Item& item : version.items(base::item_kind::kClass)) {
    writeClass(out, classFrom(item.name, item.definition));
  }
  for (const base::Item& item : version.items(base::item_kind::kProperty)) {
    writeProperty(out, propertyFrom(item.name, item.definition));
  }
  for (const base::Item& item : version.items(base::item_kind::kShape)) {
    writeShape(out, shapeFrom(item.name, item.definition));
  }
  std::size_t number = 0;
  for (const base::Item& item : version.itemsMentioning(base::item_kind::kAxioms, std::string(mention::kTriples))) {
    writeImported(out, item, ++number);
  }
  return std::move(out).finish();
}

}  // namespace coa::ontology
