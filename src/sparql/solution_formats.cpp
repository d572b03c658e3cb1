// The SPARQL 1.1 query results formats: JSON, XML, CSV and TSV.

#include <algorithm>

#include "base/error.h"
#include "rdf/ntriples.h"
#include "rdf/xml_literal.h"
#include "sparql/result_formats.h"

namespace coa::sparql {
namespace {

constexpr std::string_view kXmlResultsStart =
    "<?xml version=\"1.0\"?>\n<sparql xmlns=\"http://www.w3.org/2005/sparql-results#\">\n";

// JSON and XML name the kinds alike.
std::string_view resultKind(const rdf::Term& term) {
  return term.kind == rdf::TermKind::Iri ? "uri" : term.kind == rdf::TermKind::Blank ? "bnode" : "literal";
}

std::string resultValue(const rdf::Term& term) {
  return term.kind == rdf::TermKind::Blank ? rdf::portableLabel(term.text) : term.text;
}

bool showsDatatype(const rdf::Term& term) {
  return term.kind == rdf::TermKind::Literal && term.language.empty() && term.datatype != rdf::kXsdString;
}

class JsonSolutions final : public ResultWriter {
 public:
  explicit JsonSolutions(std::vector<std::string> variables) : variables_(std::move(variables)) {
    out_ = "{\"head\":{\"vars\":[";
    for (const std::string& name : variables_) {
      separate();
      rdf::appendQuoted(out_, name);
    }
    out_ += "]},\"results\":{\"bindings\":[";
  }

  void add(const Row& row) override {
    separate();
    out_ += "\n{";
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (row[i]) {
        startMember(variables_[i]);
        addTerm(*row[i]);
      }
    }
    out_ += '}';
    checkSize(out_.size());
  }

  std::string finish() override { return std::move(out_ += "\n]}}\n"); }

 private:
  void separate() { out_ += out_.ends_with('[') || out_.ends_with('{') ? "" : ","; }

  void startMember(std::string_view name) {
    separate();
    rdf::appendQuoted(out_, name);
    out_ += ':';
  }

  void addMember(std::string_view name, std::string_view text) {
    startMember(name);
    rdf::appendQuoted(out_, text);
  }

  void addTerm(const rdf::Term& term) {
    out_ += '{';
    addMember("type", resultKind(term));
    addMember("value", resultValue(term));
    if (!term.language.empty()) {
      addMember("xml:lang", term.language);
    } else if (showsDatatype(term)) {
      addMember("datatype", term.datatype);
    }
    out_ += '}';
  }

  std::vector<std::string> variables_;
  std::string out_;
};

class XmlSolutions final : public ResultWriter {
 public:
  explicit XmlSolutions(std::vector<std::string> variables) : variables_(std::move(variables)), out_(kXmlResultsStart) {
    out_ += "<head>";
    for (const std::string& name : variables_) {
      out_ += "<variable name=\"" + name + "\"/>";
    }
    out_ += "</head>\n<results>\n";
  }

  void add(const Row& row) override {
    out_ += "<result>";
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (row[i]) {
        checkCharacters(*row[i], variables_[i]);
        out_ += "<binding name=\"" + variables_[i] + "\">";
        addTerm(*row[i]);
        out_ += "</binding>";
      }
    }
    out_ += "</result>\n";
    checkSize(out_.size());
  }

  std::string finish() override { return std::move(out_ += "</results>\n</sparql>\n"); }

 private:
  static void checkCharacters(const rdf::Term& term, const std::string& variable) {
    if (!fitsXml(term)) {
      throw base::Error(sqlstate::kInvalidParameterValue,
                        "a value of ?" + variable + " has a character that XML cannot hold")
          .withHint("The formats json, csv and tsv can hold it.");
    }
  }

  void addTerm(const rdf::Term& term) {
    (out_ += '<') += resultKind(term);
    if (!term.language.empty()) {
      rdf::appendXmlAttributeValue(out_ += " xml:lang=", term.language);
    } else if (showsDatatype(term)) {
      rdf::appendXmlAttributeValue(out_ += " datatype=", term.datatype);
    }
    rdf::appendXmlText(out_ += '>', resultValue(term));
    out_.append("</").append(resultKind(term)).append(">");
  }

  std::vector<std::string> variables_;
  std::string out_;
};

class SeparatedSolutions final : public ResultWriter {
 public:
  SeparatedSolutions(bool csv, const std::vector<std::string>& variables) : csv_(csv) {
    addLine(variables, [this](const std::string& name) { out_ += csv_ ? name : "?" + name; });
  }

  void add(const Row& row) override {
    addLine(row, [this](const std::optional<rdf::Term>& term) {
      if (term) {
        addField(*term);
      }
    });
    checkSize(out_.size());
  }

  std::string finish() override { return std::move(out_); }

 private:
  template <class Fields, class Write>
  void addLine(const Fields& fields, Write write) {
    for (const auto& field : fields) {
      if (&field != &fields.front()) {
        out_ += csv_ ? ',' : '\t';
      }
      write(field);
    }
    out_ += csv_ ? "\r\n" : "\n";
  }

  void addField(const rdf::Term& term) {
    if (term.kind == rdf::TermKind::Blank || !(csv_ || rdf::hasBareForm(term))) {
      rdf::appendTerm(out_, term);
    } else if (term.text.find_first_of("\",\r\n") == std::string::npos) {
      out_ += term.text;
    } else {
      out_ += '"';
      for (const char c : term.text) {
        out_.append(c == '"' ? 2 : 1, c);
      }
      out_ += '"';
    }
  }

  bool csv_;
  std::string out_;
};

class BooleanResult final : public ResultWriter {
 public:
  explicit BooleanResult(rdf::Format format) : format_(format) {}

  void add(const Row& row) override { answer_ = row.at(0).value().text; }

  // CSV and TSV define no form for it. Theirs is the one that Apache Jena reads and writes.
  std::string finish() override {
    switch (format_) {
      case rdf::Format::Json:
        return "{\"head\":{},\"boolean\":" + answer_ + "}\n";
      case rdf::Format::Xml:
        return std::string(kXmlResultsStart) + "<head/>\n<boolean>" + answer_ + "</boolean>\n</sparql>\n";
      case rdf::Format::Csv:
        return "_askResult\r\n" + answer_ + "\r\n";
      default:
        return "?_askResult\n" + answer_ + "\n";
    }
  }

 private:
  rdf::Format format_;
  std::string answer_ = "false";
};

}  // namespace

bool fitsXml(const rdf::Term& term) {
  const auto fits = [](std::string_view text) {
    const auto isControl = [](unsigned char c) { return c < ' ' && c != '\t' && c != '\n' && c != '\r'; };
    return std::ranges::none_of(text, isControl) && text.find("\xEF\xBF\xBE") == std::string_view::npos &&
           text.find("\xEF\xBF\xBF") == std::string_view::npos;
  };
  return term.kind == rdf::TermKind::Blank || (fits(term.text) && fits(term.datatype));
}

std::unique_ptr<ResultWriter> solutionWriter(rdf::Format format, std::vector<std::string> variables) {
  if (format == rdf::Format::Json) {
    return std::make_unique<JsonSolutions>(std::move(variables));
  }
  if (format == rdf::Format::Xml) {
    return std::make_unique<XmlSolutions>(std::move(variables));
  }
  return std::make_unique<SeparatedSolutions>(format == rdf::Format::Csv, variables);
}

std::unique_ptr<ResultWriter> booleanWriter(rdf::Format format) { return std::make_unique<BooleanResult>(format); }

}  // namespace coa::sparql
