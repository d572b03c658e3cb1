// The answers of CONSTRUCT and DESCRIBE as RDF/XML, which is all that some clients ask for.

#include <libxml/tree.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "rdf/ntriples.h"
#include "rdf/xml_literal.h"
#include "sparql/result_formats.h"

namespace coa::sparql {
namespace {

constexpr std::array<std::string_view, 12> kSyntaxNames{"RDF",         "ID",        "about",           "parseType",
                                                        "resource",    "nodeID",    "datatype",        "li",
                                                        "Description", "aboutEach", "aboutEachPrefix", "bagID"};

base::Error unfitForRdfXml(const std::string& what) {
  return base::Error(sqlstate::kInvalidParameterValue, "RDF/XML cannot hold " + what)
      .withHint("The formats turtle and ntriples can.");
}

// A predicate is written as an element, so its end must be an XML name.
std::string elementNameOf(std::string_view predicate) {
  std::string_view name = predicate.substr(predicate.find_last_of("!#$%&'()*+,/:;=?@[]~") + 1);
  name.remove_prefix(std::min(name.find_first_not_of("0123456789.-"), name.size()));
  const bool isSyntax = predicate.substr(0, predicate.size() - name.size()) == rdf::kRdf &&
                        std::ranges::find(kSyntaxNames, name) != kSyntaxNames.end();
  std::string element(name);
  if (isSyntax || xmlValidateNCName(reinterpret_cast<const xmlChar*>(element.c_str()), 0) != 0) {
    throw unfitForRdfXml("the predicate <" + std::string(predicate) + ">");
  }
  return element;
}

class RdfXmlGraph final : public ResultWriter {
 public:
  void add(const Row& row) override {
    const rdf::Term& predicate = row.at(1).value();
    const rdf::Term& object = row.at(2).value();
    std::string statement;
    // For its checks of IRIs.
    rdf::appendStatement(statement, row.at(0).value(), predicate, object);
    if (!fitsXml(row.at(0).value()) || !fitsXml(predicate) || !fitsXml(object)) {
      throw unfitForRdfXml("a control character");
    }

    const std::string element = elementNameOf(predicate.text);
    out_ += "<rdf:Description";
    addNode(row.at(0).value(), " rdf:about=");
    out_ += "><p:" + element;
    rdf::appendXmlAttributeValue(out_ += " xmlns:p=", predicate.text.substr(0, predicate.text.size() - element.size()));
    if (object.kind != rdf::TermKind::Literal) {
      addNode(object, " rdf:resource=");
    } else if (!object.language.empty()) {
      rdf::appendXmlAttributeValue(out_ += " xml:lang=", object.language);
    } else if (object.datatype != rdf::kXsdString) {
      rdf::appendXmlAttributeValue(out_ += " rdf:datatype=", object.datatype);
    }
    rdf::appendXmlText(out_ += '>', object.kind == rdf::TermKind::Literal ? object.text : "");
    out_ += "</p:" + element + "></rdf:Description>\n";
    checkSize(out_.size());
  }

  std::string finish() override { return std::move(out_ += "</rdf:RDF>\n"); }

 private:
  void addNode(const rdf::Term& node, std::string_view attribute) {
    const bool isBlank = node.kind == rdf::TermKind::Blank;
    out_ += isBlank ? " rdf:nodeID=" : attribute;
    rdf::appendXmlAttributeValue(out_, isBlank ? rdf::portableLabel(node.text) : node.text);
  }

  std::string out_ = "<?xml version=\"1.0\"?>\n<rdf:RDF xmlns:rdf=\"" + std::string(rdf::kRdf) + "\">\n";
};

}  // namespace

std::unique_ptr<ResultWriter> rdfXmlWriter() { return std::make_unique<RdfXmlGraph>(); }

}  // namespace coa::sparql
