#include "rdf/xml_events.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>

#include <algorithm>
#include <memory>
#include <new>

#include "base/cancellation.h"
#include "base/limits.h"
#include "rdf/reading.h"

namespace coa::rdf {
namespace {

std::string_view viewOf(const xmlChar* text) { return text != nullptr ? reinterpret_cast<const char*>(text) : ""; }

std::string_view viewOf(const xmlChar* begin, const xmlChar* end) {
  return {reinterpret_cast<const char*>(begin), static_cast<std::size_t>(end - begin)};
}

// The server uses libxml2 too, so every setting here belongs to this one parser.
class XmlStream {
 public:
  XmlStream(std::string_view document, XmlHandler& handler)
      : rest_(document),
        handler_(handler),
        expansionLeft_(limits::kXmlExpansionBytes + limits::kXmlExpansionFactor * document.size()) {
    // XML allows nothing before its declaration, but a pasted document often starts with a blank line.
    const std::string_view blank = rest_.substr(0, rest_.find_first_not_of(" \t\r\n"));
    skippedLines_ = static_cast<unsigned>(std::ranges::count(blank, '\n'));
    rest_.remove_prefix(blank.size());
  }

  void read() {
    xmlInitParser();
    xmlSAXHandler callbacks = saxCallbacks();
    parser_.reset(xmlCreateIOParserCtxt(&callbacks, nullptr, onRead, nullptr, this, XML_CHAR_ENCODING_NONE));
    if (!parser_) {
      throw std::bad_alloc();
    }
    parser_->_private = this;
    xmlCtxtUseOptions(parser_.get(), XML_PARSE_NOENT | XML_PARSE_NONET | XML_PARSE_IGNORE_ENC);
    const int status = xmlParseDocument(parser_.get());
    failure_.rethrow();
    if (status != 0) {
      throw documentError(Format::RdfXml, line(), "the XML is not well formed");
    }
  }

 private:
  static void release(xmlParserCtxt* parser) {
    xmlFreeDoc(parser->myDoc);
    xmlFreeParserCtxt(parser);
  }

  // The document that libxml2 builds holds the entities and nothing else.
  static xmlSAXHandler saxCallbacks() {
    xmlSAXHandler sax{};
    sax.initialized = XML_SAX2_MAGIC;
    sax.startDocument = xmlSAX2StartDocument;
    sax.internalSubset = xmlSAX2InternalSubset;
    sax.entityDecl = onEntityDeclaration;
    sax.getEntity = [](void* parser, const xmlChar* name) { return charged(parser, xmlSAX2GetEntity(parser, name)); };
    sax.getParameterEntity = [](void* parser, const xmlChar* name) {
      return charged(parser, xmlSAX2GetParameterEntity(parser, name));
    };
    sax.startElementNs = onOpen;
    sax.endElementNs = onClose;
    sax.characters = sax.ignorableWhitespace = sax.cdataBlock = onCharacters;
    sax.comment = onComment;
    sax.processingInstruction = onInstruction;
    sax.serror = [](void* parser, auto* error) { onError(parser, *error); };
    return sax;
  }

  unsigned line() const { return skippedLines_ + (parser_->inputNr > 0 ? parser_->inputTab[0]->line : 1); }

  // An entity's text is read by a parser of its own, which inherits `_private`.
  template <class Body>
  static bool guarded(void* handle, Body body) {
    auto* parser = static_cast<xmlParserCtxt*>(handle);
    auto& self = *static_cast<XmlStream*>(parser->_private);
    const bool well = self.failure_.attempt([&] {
      base::checkpoint();
      self.handler_.line = self.line();
      body(self);
    });
    if (!well) {
      // Unlike xmlStopParser, this frees nothing that the caller may still be reading.
      parser->wellFormed = 0;
      parser->disableSAX = 1;
    }
    return well;
  }

  static int onRead(void* handle, char* buffer, int size) {
    auto& self = *static_cast<XmlStream*>(handle);
    std::size_t count = 0;
    self.failure_.attempt([&] {
      base::checkpoint();
      self.checkTagSize();
      count = self.rest_.copy(buffer, size);
      self.rest_.remove_prefix(count);
    });
    return static_cast<int>(count);
  }

  // libxml2 compares every pair of a tag's attributes and cannot be interrupted meanwhile. It keeps five pointers for
  // each, in an array that doubles, and two for a namespace.
  void checkTagSize() const {
    if (parser_ && (parser_->maxatts > 10 * limits::kXmlAttributes || parser_->nsNr > 2 * limits::kXmlAttributes)) {
      throw base::Error(sqlstate::kProgramLimitExceeded,
                        "XML element has too many attributes at line " + std::to_string(line()))
          .withDetail("The limit is " + std::to_string(limits::kXmlAttributes) + ".");
    }
  }

  static void onEntityDeclaration(void* parser, const xmlChar* name, int type, const xmlChar* publicId,
                                  const xmlChar* systemId, xmlChar* content) {
    guarded(parser, [&](const XmlStream& self) {
      if (type != XML_INTERNAL_GENERAL_ENTITY && type != XML_INTERNAL_PARAMETER_ENTITY) {
        throw documentError(Format::RdfXml, self.line(),
                            "external entity \"" + std::string(viewOf(name)) + "\" cannot be read")
            .withHint("Put its text into the document.");
      }
      xmlSAX2EntityDecl(parser, name, type, publicId, systemId, content);
    });
  }

  static xmlEntity* charged(void* parser, xmlEntity* entity) {
    const bool allowed = guarded(parser, [&](XmlStream& self) {
      const std::size_t cost = 16 + (entity != nullptr ? entity->length : 0);
      if (cost > self.expansionLeft_) {
        throw base::Error(sqlstate::kProgramLimitExceeded,
                          "XML entities expand to too much text at line " + std::to_string(self.line()));
      }
      self.expansionLeft_ -= cost;
    });
    if (!allowed && entity != nullptr && entity->etype != XML_INTERNAL_PREDEFINED_ENTITY) {
      // libxml2 looks a missing entity up again by itself, so this one is emptied instead.
      xmlChar* content = entity->content;
      if (content != nullptr && entity->length > 0) {
        *content = 0;
      }
    }
    return entity;
  }

  static void onOpen(void* parser, const xmlChar* local, const xmlChar* prefix, const xmlChar* space,
                     int /*namespaceCount*/, const xmlChar** /*namespaces*/, int attributeCount, int /*defaulted*/,
                     const xmlChar** fields) {
    guarded(parser, [&](XmlStream& self) {
      if (++self.depth_ > limits::kDocumentNesting) {
        throw nestedTooDeeply(self.line());
      }
      std::vector<XmlAttribute> attributes;
      for (int i = 0; i < attributeCount; ++i) {
        const xmlChar** field = fields + 5 * i;
        attributes.push_back({{viewOf(field[1]), viewOf(field[2]), viewOf(field[0])}, viewOf(field[3], field[4])});
      }
      self.handler_.open({viewOf(prefix), viewOf(space), viewOf(local)}, attributes);
    });
  }

  static void onClose(void* parser, const xmlChar* local, const xmlChar* prefix, const xmlChar* space) {
    guarded(parser, [&](XmlStream& self) {
      --self.depth_;
      self.handler_.close({viewOf(prefix), viewOf(space), viewOf(local)});
    });
  }

  static void onCharacters(void* parser, const xmlChar* text, int size) {
    guarded(parser, [&](XmlStream& self) { self.handler_.characters(viewOf(text, text + size)); });
  }

  static void onComment(void* parser, const xmlChar* text) {
    guarded(parser, [&](XmlStream& self) { self.handler_.aside("<!--" + std::string(viewOf(text)) + "-->"); });
  }

  static void onInstruction(void* parser, const xmlChar* target, const xmlChar* data) {
    guarded(parser, [&](XmlStream& self) {
      const std::string content = viewOf(data).empty() ? "" : " " + std::string(viewOf(data));
      self.handler_.aside("<?" + std::string(viewOf(target)) + content + "?>");
    });
  }

  static void onError(void* parser, const xmlError& error) {
    // libxml2 holds namespace names to the rules of URIs, and RDF's are IRIs.
    if ((error.level < XML_ERR_ERROR && error.code != XML_WAR_UNDECLARED_ENTITY) || error.code == XML_WAR_NS_URI) {
      return;
    }
    guarded(parser, [&](const XmlStream& self) {
      const std::string_view message = error.message != nullptr ? error.message : "";
      throw documentError(Format::RdfXml, self.line(), "the XML is not well formed")
          .withDetail(std::string(message.substr(0, message.find('\n'))) + ".");
    });
  }

  std::string_view rest_;
  XmlHandler& handler_;
  std::size_t expansionLeft_;
  unsigned skippedLines_ = 0;
  int depth_ = 0;
  DeferredFailure failure_;
  std::unique_ptr<xmlParserCtxt, decltype(&release)> parser_{nullptr, release};
};

}  // namespace

void readXml(std::string_view document, XmlHandler& handler) { XmlStream(document, handler).read(); }

}  // namespace coa::rdf
