#include "sparql/result_writer.h"

#include <gmock/gmock.h>

#include <set>

#include "base/error.h"
#include "rdf/reader.h"
#include "sparql/parser.h"

namespace coa::sparql {
namespace {

using rdf::Term;
using Rows = std::vector<ResultWriter::Row>;

std::string written(std::string_view query, std::string_view format, const Rows& rows) {
  const auto writer = ResultWriter::create(format, parse(query, {}), "v:");
  for (const ResultWriter::Row& row : rows) {
    writer->add(row);
  }
  return writer->finish();
}

std::string twoColumns(std::string_view format) {
  return written("SELECT ?a ?b {}", format,
                 {{Term::iri("e:a&b"), Term::tagged("\"<é>,\t\r\n\\", "fr")},
                  {Term::blank("x y"), std::nullopt},
                  {std::nullopt, Term::literal("1", rdf::kXsdDecimal)},
                  {Term::literal("01", rdf::kXsdInteger), Term::literal("")}});
}

TEST(ResultWriter, WritesJson) {
  EXPECT_EQ(twoColumns("json"), R"({"head":{"vars":["a","b"]},"results":{"bindings":[
{"a":{"type":"uri","value":"e:a&b"},"b":{"type":"literal","value":"\"<é>,\t\r\n\\","xml:lang":"fr"}},
{"a":{"type":"bnode","value":"bx_20y"}},
{"b":{"type":"literal","value":"1","datatype":"http://www.w3.org/2001/XMLSchema#decimal"}},
{"a":{"type":"literal","value":"01","datatype":"http://www.w3.org/2001/XMLSchema#integer"},)"
                                R"("b":{"type":"literal","value":""}}
]}}
)");
}

TEST(ResultWriter, WritesXml) {
  EXPECT_THAT(twoColumns("application/sparql-results+xml"),
              testing::HasSubstr("<results>\n<result><binding name=\"a\"><uri>e:a&amp;b</uri></binding><binding "
                                 "name=\"b\"><literal xml:lang=\"fr\">\"&lt;é&gt;,\t&#xD;\n\\</literal></binding>"
                                 "</result>\n<result><binding name=\"a\"><bnode>bx_20y</bnode></binding></result>\n"));
  EXPECT_THROW(written("SELECT ?a {}", "xml", {{Term::literal("\x01")}}), base::Error);
}

TEST(ResultWriter, WritesCsvAndTsv) {
  EXPECT_EQ(twoColumns("csv"), "a,b\r\ne:a&b,\"\"\"<é>,\t\r\n\\\"\r\n_:bx_20y,\r\n,1\r\n01,\r\n");
  EXPECT_EQ(twoColumns("TSV"),
            "?a\t?b\n<e:a&b>\t\"\\\"<é>,\\t\\r\\n\\\\\"@fr\n_:bx_20y\t\n"
            "\t\"1\"^^<http://www.w3.org/2001/XMLSchema#decimal>\n01\t\"\"\n");
}

TEST(ResultWriter, WritesGraphsThatReadBack) {
  std::set<ResultWriter::Row> rows;
  for (const char* text : {"", "1", "1.", ".5", "1e3", "1.e3", "-0.0", "+1", " 1", "INF", "true", "\x01\"'\\\n"}) {
    for (const auto datatype :
         {rdf::kXsdString, rdf::kXsdInteger, rdf::kXsdDecimal, rdf::kXsdDouble, rdf::kXsdBoolean}) {
      rows.insert({Term::iri("v:s"), Term::iri(std::string(datatype) + "."), Term::literal(text, datatype)});
    }
  }
  rows.insert({Term::iri("v:"), Term::iri(rdf::kType), Term::iri(rdf::kType)});
  for (const char* format : {"turtle", "ntriples"}) {
    std::set<ResultWriter::Row> read;
    rdf::readDocument(written("DESCRIBE <v:s>", format, {rows.begin(), rows.end()}), format, "",
                      [&](const rdf::Quad& quad) {
                        read.insert({quad.subject, quad.predicate, quad.object});
                      });
    EXPECT_EQ(read, rows) << format;
    EXPECT_THROW(written("DESCRIBE <v:s>", format, {{Term::iri("v:a b"), Term::iri("v:p"), Term::iri("v:o")}}),
                 base::Error);
  }
}

TEST(ResultWriter, WritesRdfXmlThatReadsBack) {
  const Term subject = Term::iri("v:a&b");
  const Rows rows{{subject, Term::iri(rdf::kType), subject},
                  {subject, Term::iri("v:이름"), Term::tagged(" <é>&\"\r\n", "fr")},
                  {subject, Term::iri("v:x/1st"), Term::literal("01", rdf::kXsdInteger)},
                  {subject, Term::iri("v:p"), Term::literal("")}};
  Rows read;
  const auto keep = [&](const rdf::Quad& quad) { read.push_back({quad.subject, quad.predicate, quad.object}); };
  rdf::readDocument(written("DESCRIBE <v:s>", "rdfxml", rows), "rdfxml", "", keep);
  EXPECT_EQ(read, rows);

  const Term blank = Term::blank("1 x");
  rdf::readDocument(written("DESCRIBE <v:s>", "rdfxml", {{blank, Term::iri("v:p"), blank}}), "rdfxml", "", keep);
  EXPECT_EQ(read.back().front(), read.back().back());

  for (const char* predicate : {"v:12", "v:a b", "http://www.w3.org/1999/02/22-rdf-syntax-ns#li"}) {
    EXPECT_THROW(written("DESCRIBE <v:s>", "rdfxml", {{subject, Term::iri(predicate), subject}}), base::Error);
  }
  EXPECT_THROW(written("DESCRIBE <v:s>", "rdfxml", {{subject, subject, Term::literal("\x01")}}), base::Error);
}

TEST(ResultWriter, RefusesAFormatThatDoesNotSuit) {
  EXPECT_THROW(written("ASK {}", "turtle", {}), base::Error);
  EXPECT_THROW(written("CONSTRUCT WHERE {}", "json", {}), base::Error);
  EXPECT_THROW(written("SELECT * {}", "yaml", {}), base::Error);
}

}  // namespace
}  // namespace coa::sparql
