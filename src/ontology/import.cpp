// Each triple is an axiom, a part of one, a declaration, an annotation or a fact about an individual. See
// https://www.w3.org/TR/owl2-mapping-to-rdf/.

#include "ontology/import.h"

#include <algorithm>
#include <tuple>

#include "base/cancellation.h"
#include "base/error.h"
#include "ontology/inclusions.h"
#include "text/digest.h"

namespace coa::ontology {
namespace {

using rdf::Quad;
using rdf::Term;
using rdf::TermKind;

constexpr std::string_view kNotFetched = "coa fetches nothing; import that ontology too.";
constexpr std::string_view kOutsideProfile = "It is outside OWL 2 QL.";
constexpr std::string_view kAnonymous = "An ontology cannot hold facts about blank nodes; use coa.load_graph.";

// Whether a name is in a list that has a space on each side of each.
bool isAmong(const std::string& name, std::string_view list) {
  return !name.empty() && list.find(" " + name + " ") != std::string_view::npos;
}

constexpr std::string_view kAnnotations =
    " rdfs:label rdfs:comment rdfs:seeAlso rdfs:isDefinedBy owl:versionInfo owl:versionIRI owl:priorVersion"
    " owl:backwardCompatibleWith owl:incompatibleWith owl:deprecated ";
constexpr std::string_view kExpressionParts =
    " rdf:first rdf:rest owl:onProperty owl:onProperties owl:someValuesFrom owl:allValuesFrom owl:hasValue owl:hasSelf"
    " owl:cardinality owl:minCardinality owl:maxCardinality owl:qualifiedCardinality owl:minQualifiedCardinality"
    " owl:maxQualifiedCardinality owl:onClass owl:onDataRange owl:unionOf owl:intersectionOf owl:complementOf owl:oneOf"
    " owl:inverseOf owl:onDatatype owl:withRestrictions owl:datatypeComplementOf owl:members owl:distinctMembers"
    " owl:annotatedSource owl:annotatedProperty owl:annotatedTarget owl:sourceIndividual owl:assertionProperty"
    " owl:targetIndividual owl:targetValue ";
constexpr std::string_view kConstraints =
    " owl:disjointWith owl:propertyDisjointWith owl:differentFrom owl:hasKey owl:complementOf owl:FunctionalProperty"
    " owl:InverseFunctionalProperty owl:AsymmetricProperty owl:IrreflexiveProperty owl:AllDisjointClasses"
    " owl:AllDisjointProperties owl:AllDifferent owl:NegativePropertyAssertion sh:NodeShape sh:PropertyShape ";
constexpr std::string_view kDeclarations =
    " owl:Ontology owl:Class rdfs:Class rdf:Property owl:ObjectProperty owl:DatatypeProperty owl:AnnotationProperty"
    " owl:OntologyProperty owl:NamedIndividual owl:Thing rdfs:Resource rdfs:Datatype owl:DataRange owl:Restriction"
    " rdf:List owl:Axiom owl:Annotation owl:DeprecatedClass owl:DeprecatedProperty ";

bool isReserved(const std::string& name) {
  return name.starts_with("owl:") || name.starts_with("rdfs:") || name.starts_with("sh:") || name.starts_with("xsd:") ||
         isAmong(name, " rdf:type rdf:first rdf:rest rdf:Property rdf:List ");
}

class OntologyReader {
 public:
  explicit OntologyReader(Ontology& ontology)
      : ontology_(ontology), index_(ontology.triples), inclusions_(index_, datatypes_, ontology) {}

  void read() {
    for (const auto step : {&OntologyReader::readDeclaration, &OntologyReader::readAxiom, &OntologyReader::readRest}) {
      for (const Quad& triple : ontology_.triples) {
        base::checkpoint();
        (this->*step)(triple, standardName(triple.predicate));
        report(triple, inclusions_.takeOutcome());
      }
    }
    std::ranges::sort(ontology_.omissions, {}, [](const Omission& each) { return std::tie(each.line, each.axiom); });
  }

 private:
  void report(const Quad& triple, const Outcome& outcome) {
    if (outcome.reasons.empty()) {
      return;
    }
    Omission omission{triple.line, index_.spell(triple), "ignored"};
    if (outcome.honoured) {
      omission.effect = "partly honoured";
    } else if (outcome.reasons == std::set{kOnlyConstrains}) {
      omission.effect = "not checked";
    } else if (outcome.reasons.contains(kNotFetched)) {
      omission.effect = "not fetched";
    }
    for (const std::string_view reason : outcome.reasons) {
      omission.reason.append(omission.reason.empty() ? "" : " ").append(reason);
    }
    ontology_.omissions.push_back(std::move(omission));
  }

  void readDeclaration(const Quad& triple, const std::string& predicate) {
    const std::string type = predicate == "rdf:type" ? standardName(triple.object) : "";
    const std::string& iri = triple.subject.text;
    if (type == "rdfs:Datatype" || type == "owl:DataRange") {
      datatypes_.insert(triple.subject);
    }
    if (triple.subject.kind != TermKind::Iri) {
      return;
    }
    if (type == "owl:Class" || type == "rdfs:Class") {
      ontology_.terms[iri].isClass = true;
    } else if (isAmong(type, " rdf:Property owl:ObjectProperty owl:DatatypeProperty ")) {
      ontology_.terms[iri].isProperty = true;
      ontology_.summaries[iri].hasLiterals |= type == "owl:DatatypeProperty";
    }
    if (isAmong(type, " owl:AnnotationProperty owl:ObjectProperty owl:DatatypeProperty ")) {
      (type == "owl:AnnotationProperty" ? annotationProperties_ : factProperties_).insert(iri);
    } else if (isAmong(type, " owl:Ontology rdfs:Datatype sh:NodeShape sh:PropertyShape ")) {
      otherEntities_.insert(iri);
    }
  }

  void readAxiom(const Quad& triple, const std::string& predicate) {
    const bool isPart = triple.subject.kind == TermKind::Blank && isAmong(predicate, kExpressionParts);
    if (isPart || !isReserved(predicate) || isAmong(predicate, kAnnotations) || predicate.starts_with("sh:") ||
        predicate.starts_with("xsd:") || predicate == "rdf:first" || predicate == "rdf:rest") {
      return;
    }
    if (predicate == "rdf:type") {
      readCharacteristic(triple.subject, standardName(triple.object));
    } else if (isAmong(predicate, " rdfs:subPropertyOf owl:equivalentProperty owl:inverseOf ")) {
      readPropertyAxiom(triple, predicate);
    } else if (predicate == "rdfs:domain" || predicate == "rdfs:range") {
      readDomainOrRange(triple, predicate == "rdfs:range");
    } else if (isAmong(predicate, kConstraints) || datatypes_.contains(triple.subject)) {
      inclusions_.refuse(kOnlyConstrains);
    } else if (isAmong(predicate,
                       " rdfs:subClassOf owl:equivalentClass owl:unionOf owl:disjointUnionOf owl:intersectionOf ")) {
      readClassAxiom(triple, predicate);
    } else if (predicate == "owl:imports") {
      inclusions_.refuse(kNotFetched);
    } else if (isAmong(predicate, kExpressionParts) ||
               isAmong(predicate, " owl:sameAs owl:propertyChainAxiom rdfs:member ")) {
      inclusions_.refuse(kOutsideProfile);
    } else {
      inclusions_.refuse("OWL and RDFS have no such predicate; check its spelling.");
    }
  }

  void readCharacteristic(const Term& subject, const std::string& type) {
    if (type == "owl:SymmetricProperty" || type == "owl:TransitiveProperty") {
      const std::optional<Role> role = inclusions_.roleOf(subject);
      if (role && type == "owl:SymmetricProperty") {
        inclusions_.addRoles(role->inverted(), *role);
      } else if (role) {
        inclusions_.addTransitive(*role);
      }
    } else if (type == "owl:ReflexiveProperty") {
      inclusions_.refuse("It says something of everything there is.");
    } else if (isAmong(type, kConstraints)) {
      inclusions_.refuse(kOnlyConstrains);
    } else if (isReserved(type) && !isAmong(type, kDeclarations) && !type.starts_with("sh:")) {
      inclusions_.refuse("It is not a type that OWL declares things with; check its spelling.");
    }
  }

  void readPropertyAxiom(const Quad& triple, const std::string& predicate) {
    const std::optional<Role> left = inclusions_.roleOf(triple.subject);
    const std::optional<Role> right = inclusions_.roleOf(triple.object);
    if (!left || !right) {
      return;
    }
    const Role other = predicate == "owl:inverseOf" ? right->inverted() : *right;
    inclusions_.addRoles(*left, other);
    if (predicate != "rdfs:subPropertyOf") {
      inclusions_.addRoles(other, *left);
    }
  }

  void readDomainOrRange(const Quad& triple, bool isRange) {
    if (const std::optional<Role> role = inclusions_.roleOf(triple.subject)) {
      inclusions_.addDomain(isRange ? role->inverted() : *role, triple.object);
      if (isRange && inclusions_.isDatatype(triple.object)) {
        TermSummary& summary = ontology_.summaries[role->iri];
        summary.hasLiterals = true;
        summary.range = triple.object.kind == TermKind::Iri ? triple.object.text : "";
      }
    }
  }

  void readClassAxiom(const Quad& triple, const std::string& predicate) {
    if (predicate == "rdfs:subClassOf" || predicate == "owl:equivalentClass") {
      inclusions_.addClasses(triple.subject, triple.object);
      if (predicate == "owl:equivalentClass") {
        inclusions_.addClasses(triple.object, triple.subject);
      }
      return;
    }
    // A named class that is defined in place, as OWL 1 allows.
    const bool isUnion = predicate != "owl:intersectionOf";
    for (const Term* member : inclusions_.membersOf(triple.object)) {
      inclusions_.addClasses(isUnion ? *member : triple.subject, isUnion ? triple.subject : *member);
    }
    inclusions_.refuse(isUnion ? "OWL 2 QL cannot infer that something is one of several alternatives."
                               : "OWL 2 QL infers nothing from membership of an intersection.");
  }

  void readRest(const Quad& triple, const std::string& predicate) {
    if (triple.subject.kind == TermKind::Iri && triple.object.kind == TermKind::Literal &&
        isAmong(predicate, " rdfs:label skos:prefLabel rdfs:comment skos:definition ")) {
      TermSummary& summary = ontology_.summaries[triple.subject.text];
      std::string& text = predicate.ends_with("abel") ? summary.label : summary.description;
      if (text.empty() || triple.object.language == "en") {
        text = triple.object.text;
      }
    }
    if (!isFact(triple, predicate)) {
      return;
    }
    if (triple.subject.kind == TermKind::Blank || triple.object.kind == TermKind::Blank) {
      inclusions_.refuse(predicate == "rdf:type" && triple.subject.kind == TermKind::Iri ? kOutsideProfile
                                                                                         : kAnonymous);
    } else if (predicate != "rdf:type") {
      ontology_.terms[triple.predicate.text].pairs.emplace(triple.subject, triple.object);
    } else if (triple.object.kind == TermKind::Iri) {
      ontology_.terms[triple.object.text].instances.insert(triple.subject);
    } else {
      inclusions_.refuse("Its class is a literal.");
    }
  }

  bool isFact(const Quad& triple, const std::string& predicate) {
    if (predicate == "rdf:type" ? isReserved(standardName(triple.object)) : isReserved(predicate)) {
      return false;
    }
    if (triple.subject.kind == TermKind::Blank) {
      // One that is nested or typed belongs to an annotation, a shape or an axiom. Any other is listed once.
      const Term* type = index_.object(triple.subject, "rdf:type");
      return index_.usesAsObject(triple.subject) == 0 && (type == nullptr || !isReserved(standardName(*type))) &&
             listedBlankNodes_.insert(triple.subject.text).second;
    }
    const std::string& subject = triple.subject.text;
    if (predicate == "rdf:type" || factProperties_.contains(triple.predicate.text)) {
      return true;
    }
    const auto term = ontology_.terms.find(subject);
    return !annotationProperties_.contains(triple.predicate.text) && !annotationProperties_.contains(subject) &&
           !otherEntities_.contains(subject) &&
           (term == ontology_.terms.end() || !(term->second.isClass || term->second.isProperty));
  }

  Ontology& ontology_;
  TripleIndex index_;
  std::set<Term> datatypes_;
  Inclusions inclusions_;
  std::set<std::string> annotationProperties_;
  std::set<std::string> factProperties_;
  std::set<std::string> otherEntities_;
  std::set<std::string> listedBlankNodes_;
};

std::string declaredIri(const std::vector<Quad>& triples) {
  // A document may also declare the ontologies that it refers to.
  std::set<std::string> referred;
  for (const Quad& triple : triples) {
    if (isAmong(standardName(triple.predicate), " owl:imports owl:priorVersion ")) {
      referred.insert(triple.object.text);
    }
  }
  const auto header = std::ranges::find_if(triples, [&](const Quad& triple) {
    return triple.predicate.text == rdf::kType && standardName(triple.object) == "owl:Ontology" &&
           triple.subject.kind == TermKind::Iri && !referred.contains(triple.subject.text);
  });
  return header != triples.end() ? header->subject.text : "";
}

// The same for the same triples, so that importing them twice changes nothing.
std::string iriFromContent(const std::vector<Quad>& triples) {
  std::uint64_t digest = 0;
  for (const Quad& triple : triples) {
    digest += text::digestOf(triple.subject.text + ' ' + triple.predicate.text + ' ' + triple.object.text);
  }
  return "urn:coa:imported:" + std::to_string(digest);
}

}  // namespace

Ontology readOntology(std::string_view document, std::string_view format, std::string_view base, std::string_view iri) {
  Ontology ontology{std::string(iri)};
  std::set<std::tuple<Term, Term, Term>> seen;
  rdf::readDocument(document, format, base, [&](const Quad& quad) {
    if (seen.emplace(quad.subject, quad.predicate, quad.object).second) {
      ontology.triples.push_back(quad);
    }
  });
  if (ontology.triples.empty()) {
    throw base::Error(sqlstate::kInvalidParameterValue, "the ontology has no triples")
        .withHint("Pass the text of the document. To remove an ontology, call coa.drop_ontology(iri).");
  }
  if (ontology.iri.empty()) {
    ontology.iri = declaredIri(ontology.triples);
  }
  if (ontology.iri.empty()) {
    ontology.iri = iriFromContent(ontology.triples);
  }
  if (ontology.iri.find(' ') != std::string::npos) {
    throw base::Error(sqlstate::kInvalidParameterValue, "the IRI of an ontology cannot contain a space");
  }
  OntologyReader(ontology).read();
  return ontology;
}

}  // namespace coa::ontology
