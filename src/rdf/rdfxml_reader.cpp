// The grammar of RDF 1.1 XML Syntax, section 7.
#include <libxml/tree.h>

#include <algorithm>
#include <array>
#include <unordered_set>

#include "rdf/iri.h"
#include "rdf/reading.h"
#include "rdf/xml_events.h"
#include "rdf/xml_literal.h"
#include "text/trim.h"
#include "text/unicode.h"

namespace coa::rdf {
namespace {

Term rdfTerm(std::string_view local) { return Term::iri(std::string(kRdf).append(local)); }

bool isRdfName(const XmlName& name, std::string_view local) { return name.local == local && name.space == kRdf; }

// Those that can name no class and no property.
bool isSyntaxName(const XmlName& name) {
  static constexpr std::array<std::string_view, 10> kNames = {
      "RDF", "ID", "about", "parseType", "resource", "nodeID", "datatype", "aboutEach", "aboutEachPrefix", "bagID"};
  return name.space == kRdf && std::ranges::count(kNames, name.local) > 0;
}

// An element's attributes by their part in the grammar.
struct RdfAttributes {
  std::optional<std::string_view> id, about, nodeId, resource, datatype, parseType;
  std::vector<XmlAttribute> properties;

  std::optional<std::string_view>* slotFor(const XmlName& name) {
    const std::array slots = {std::pair{"ID", &id},
                              std::pair{"about", &about},
                              std::pair{"nodeID", &nodeId},
                              std::pair{"resource", &resource},
                              std::pair{"datatype", &datatype},
                              std::pair{"parseType", &parseType}};
    const auto* found = std::ranges::find_if(slots, [&](const auto& slot) { return isRdfName(name, slot.first); });
    return found != slots.end() ? found->second : nullptr;
  }
};

// What an open element may still contain.
enum class Expected : std::uint8_t { Nodes, Properties, TextOrNode, Text, Members, Markup, Nothing };

struct OpenElement {
  Expected expected = Expected::Nodes;
  std::string base;
  std::string language;
  Term subject;  // Of the statements that its content makes.
  Term predicate;
  std::optional<Term> reification;
  std::string datatype;
  std::string text;
  int listItems = 0;
};

class RdfXmlGrammar final : public XmlHandler {
 public:
  RdfXmlGrammar(std::string_view base, const QuadSink& consume) : consume_(consume) {
    open_.push_back({.base = std::string(base)});
  }

  void open(const XmlName& name, const std::vector<XmlAttribute>& attributes) override {
    if (markup_) {
      markup_->open(name, attributes);
      return;
    }
    OpenElement element{.base = open_.back().base, .language = open_.back().language};
    const RdfAttributes given = sortOut(attributes, element);
    if (open_.size() == 1 && isRdfName(name, "RDF")) {
      element.expected = Expected::Nodes;
    } else if (open_.back().expected == Expected::Properties) {
      openProperty(name, given, element);
    } else {
      openNode(name, given, element);
    }
    open_.push_back(std::move(element));
  }

  void close(const XmlName& name) override {
    if (markup_ && markup_->insideElement()) {
      markup_->close(name);
      return;
    }
    OpenElement& element = open_.back();
    if (element.expected == Expected::Markup) {
      complete(element, Term::literal(std::move(*markup_).take(), rdfTerm("XMLLiteral").text));
      markup_.reset();
    } else if (element.expected == Expected::Text) {
      complete(element, Term::literal(std::move(element.text), element.datatype));
    } else if (element.expected == Expected::TextOrNode) {
      complete(element, plainLiteral(element.text, element));
    } else if (element.expected == Expected::Members) {
      complete(element, Term::iri(kNil));
    }
    open_.pop_back();
  }

  void characters(std::string_view text) override {
    OpenElement& element = open_.back();
    if (markup_) {
      markup_->characters(text);
    } else if (element.expected == Expected::Text || element.expected == Expected::TextOrNode) {
      element.text += text;
    } else if (!text::isBlank(text)) {
      throw invalid("text is not allowed here");
    }
  }

  void aside(std::string_view markup) override {
    if (markup_) {
      markup_->aside(markup);
    }
  }

 private:
  base::Error invalid(std::string_view problem) const { return documentError(Format::RdfXml, line, problem); }

  RdfAttributes sortOut(const std::vector<XmlAttribute>& attributes, OpenElement& element) const {
    RdfAttributes given;
    for (XmlAttribute attribute : attributes) {
      XmlName& name = attribute.name;
      if (name.space == kXmlNamespace && name.local == "base") {
        element.base = iriFrom(attribute.value, element).text;
      } else if (name.space == kXmlNamespace && name.local == "lang") {
        element.language = languageFrom(attribute.value);
      }
      if (text::toLower((name.prefix.empty() ? name.local : name.prefix)).starts_with("xml")) {
        continue;
      }
      // The first RDF specification allowed these without a namespace.
      static constexpr std::array<std::string_view, 5> kBare = {"ID", "about", "resource", "parseType", "type"};
      if (name.space.empty() && std::ranges::count(kBare, name.local) > 0) {
        name.space = kRdf;
      }
      if (auto* slot = given.slotFor(name)) {
        *slot = attribute.value;
      } else if (isSyntaxName(name) || isRdfName(name, "li") || isRdfName(name, "Description")) {
        throw invalid("\"" + name.qualified() + "\" cannot be an attribute");
      } else {
        given.properties.push_back(attribute);
      }
    }
    return given;
  }

  void openNode(const XmlName& name, const RdfAttributes& given, OpenElement& element) {
    if (isSyntaxName(name) || isRdfName(name, "li")) {
      throw invalid("\"" + name.qualified() + "\" cannot be a node element");
    }
    if (given.resource || given.datatype || given.parseType) {
      throw invalid("a node element cannot have rdf:resource, rdf:datatype or rdf:parseType");
    }
    if ((given.id && (given.about || given.nodeId)) || (given.about && given.nodeId)) {
      throw invalid("a node element can have only one of rdf:about, rdf:ID and rdf:nodeID");
    }
    element.expected = Expected::Properties;
    element.subject = given.id ? identified(*given.id, element) : nodeFrom(given.about, given.nodeId, element);
    attach(element.subject, open_.back(), name);
    if (!isRdfName(name, "Description")) {
      emit(element.subject, Term::iri(kType), iriOf(name));
    }
    emitProperties(element.subject, given, element);
  }

  // Makes a node the content of its parent.
  void attach(const Term& node, OpenElement& parent, const XmlName& name) {
    if (parent.expected == Expected::Members) {
      Term cell = newBlankNode();
      complete(parent, cell);
      emit(cell, Term::iri(kFirst), node);
      parent.subject = std::move(cell);
      parent.predicate = Term::iri(kRest);
    } else if (parent.expected == Expected::TextOrNode && text::isBlank(parent.text)) {
      complete(parent, node);
      parent.expected = Expected::Nothing;
    } else if (parent.expected != Expected::Nodes) {
      throw invalid("element \"" + name.qualified() + "\" is not allowed here")
          .withDetail("A property element holds either text or one node element.");
    }
  }

  void openProperty(const XmlName& name, const RdfAttributes& given, OpenElement& element) {
    if (isSyntaxName(name) || isRdfName(name, "Description")) {
      throw invalid("\"" + name.qualified() + "\" cannot be a property element");
    }
    const bool namesObject = given.resource || given.nodeId || !given.properties.empty();
    if (given.about || (given.resource && given.nodeId) || (given.parseType && given.datatype) ||
        (namesObject && (given.parseType || given.datatype))) {
      throw invalid("the attributes of property element \"" + name.qualified() + "\" do not go together");
    }
    OpenElement& parent = open_.back();
    element.subject = parent.subject;
    element.predicate = isRdfName(name, "li") ? rdfTerm("_" + std::to_string(++parent.listItems)) : iriOf(name);
    if (given.id) {
      element.reification = identified(*given.id, element);
    }

    if (namesObject || given.parseType == "Resource") {
      Term object = nodeFrom(given.resource, given.nodeId, element);
      complete(element, object);
      emitProperties(object, given, element);
      element.subject = std::move(object);
      element.expected = namesObject ? Expected::Nothing : Expected::Properties;
    } else if (given.parseType == "Collection") {
      element.expected = Expected::Members;
    } else if (given.parseType) {
      element.expected = Expected::Markup;
      markup_.emplace();
    } else if (given.datatype) {
      element.datatype = iriFrom(*given.datatype, element).text;
      element.expected = Expected::Text;
      if (element.datatype == kLangString) {
        throw invalid("rdf:langString cannot be given as a datatype").withHint("Use xml:lang alone.");
      }
    } else {
      element.expected = Expected::TextOrNode;
    }
  }

  void emitProperties(const Term& subject, const RdfAttributes& given, const OpenElement& scope) const {
    for (const auto& [name, value] : given.properties) {
      emit(subject, iriOf(name), isRdfName(name, "type") ? iriFrom(value, scope) : plainLiteral(value, scope));
    }
  }

  // States what a property element stands for, now that its object is known.
  void complete(OpenElement& property, const Term& object) const {
    emit(property.subject, property.predicate, object);
    if (const std::optional<Term> statement = std::exchange(property.reification, std::nullopt)) {
      emit(*statement, Term::iri(kType), rdfTerm("Statement"));
      emit(*statement, rdfTerm("subject"), property.subject);
      emit(*statement, rdfTerm("predicate"), property.predicate);
      emit(*statement, rdfTerm("object"), object);
    }
  }

  void emit(const Term& subject, const Term& predicate, const Term& object) const {
    consume_({subject, predicate, object, std::nullopt, line});
  }

  static Term plainLiteral(std::string_view text, const OpenElement& scope) {
    return scope.language.empty() ? Term::literal(std::string(text)) : Term::tagged(std::string(text), scope.language);
  }

  std::string languageFrom(std::string_view tag) const {
    std::string language = text::toLower(tag);
    if (!language.empty() && !isLanguageTag(language)) {
      throw invalid("\"" + std::string(tag) + "\" is not a language tag");
    }
    return language;
  }

  Term iriOf(const XmlName& name) const {
    if (!isAbsoluteIri(name.space)) {
      throw invalid("\"" + name.qualified() + "\" is not in a namespace that is an absolute IRI");
    }
    return iriFrom(name.iri(), {});
  }

  Term iriFrom(std::string_view reference, const OpenElement& scope) const {
    if (!isValidIri(reference)) {
      throw invalid("\"" + std::string(reference) + "\" has a character that IRIs cannot hold")
          .withHint("Percent-encode it: a space is %20.");
    }
    return {TermKind::Iri, resolveIri(reference, scope.base)};
  }

  std::string checkedName(std::string_view value) const {
    std::string name(value);
    if (xmlValidateNCName(reinterpret_cast<const xmlChar*>(name.c_str()), 0) != 0) {
      throw invalid("identifier \"" + name + "\" is not an XML name");
    }
    return name;
  }

  Term identified(std::string_view id, const OpenElement& scope) {
    Term iri = iriFrom("#" + checkedName(id), scope);
    if (!identifiers_.insert(iri.text).second) {
      throw invalid("rdf:ID \"" + std::string(id) + "\" is used twice");
    }
    return iri;
  }

  Term nodeFrom(std::optional<std::string_view> iri, std::optional<std::string_view> label, const OpenElement& scope) {
    if (iri) {
      return iriFrom(*iri, scope);
    }
    return label ? Term::blank(checkedName(*label)) : newBlankNode();
  }

  // An rdf:nodeID cannot start with a digit.
  Term newBlankNode() { return Term::blank(std::to_string(++blankNodes_)); }

  const QuadSink& consume_;
  std::vector<OpenElement> open_;  // The first stands for the document.
  std::optional<XmlLiteral> markup_;
  std::unordered_set<std::string> identifiers_;
  std::size_t blankNodes_ = 0;
};

}  // namespace

void readRdfXml(std::string_view document, std::string_view base, const QuadSink& consume) {
  RdfXmlGrammar grammar(base, consume);
  readXml(document, grammar);
}

}  // namespace coa::rdf
