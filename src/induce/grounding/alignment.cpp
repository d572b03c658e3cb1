#include "induce/grounding/alignment.h"

#include "base/cancellation.h"
#include "rdf/turtle_writer.h"
#include "text/names.h"

namespace coa::induce::grounding {

std::string alignmentTurtle(const std::string& iri, const llm::Json& statements) {
  const std::string owl(rdf::kOwl);
  const std::string rdfs(rdf::kRdfs);
  rdf::TurtleWriter out({});
  out.describe(iri);
  out.addIri(rdf::kType, owl + "Ontology");
  out.addText(rdfs + "label", "alignment");
  std::size_t axioms = 0;
  for (const llm::Json& statement : statements) {
    base::checkpoint();
    const std::string term = statement.at("term");
    const std::string kind = statement.at("kind");
    const std::string relation = statement.at("relation");
    const std::string predicate = (relation == "subClassOf" ? rdfs : std::string(rdf::kSkos)) + relation;
    const std::string target = statement.at("target");
    out.describe(term);
    // Without its declaration a match would be a fact about an individual, and so a row of every query for all triples.
    out.addIri(rdf::kType, owl + (kind == "class" ? "Class" : "DatatypeProperty"));
    out.addIri(predicate, target);
    if (statement.contains("label")) {
      out.describe(target);
      out.addIri(rdf::kType, owl + "Class");
      out.addText(rdfs + "label", text::joinWords(text::splitName(statement.at("label").get<std::string>()), " "));
    }
    if (statement.contains("score")) {
      out.describe(rdf::Term::blank("match" + std::to_string(++axioms)));
      out.addIri(rdf::kType, owl + "Axiom");
      out.addIri(owl + "annotatedSource", term);
      out.addIri(owl + "annotatedProperty", predicate);
      out.addIri(owl + "annotatedTarget", target);
      out.add("urn:coa:schema#score", rdf::Term::literal(llm::dump(statement.at("score")), rdf::kXsdDecimal));
    }
  }
  return std::move(out).finish();
}

}  // namespace coa::induce::grounding
