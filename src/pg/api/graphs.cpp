// What stored graphs need from C: reading a document, indexing terms, and the ontology as triples.

#include <map>
#include <set>

#include "base/cancellation.h"
#include "base/limits.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/catalog/ontology_graph.h"
#include "pg/catalog/version.h"
#include "pg/exec/result_rows.h"
#include "rdf/document_size.h"
#include "rdf/ntriples.h"
#include "rdf/stored_triple.h"

extern "C" {
#include <common/hashfn.h>
}

namespace coa::pg {
namespace {

// Sorts a document's triples by graph, and passes them on as rows of coa_internal.triple_batch.
class TripleBatches {
 public:
  TripleBatches(FunctionCallInfo fcinfo, const std::vector<std::string>& storedGraphs)
      : rows_(fcinfo), graphs_(storedGraphs.begin(), storedGraphs.end()) {}

  // `line` is 0 for the graph that an argument names.
  std::set<rdf::StoredTriple>& batchOf(const std::string& graph, unsigned line) {
    const auto [batch, isNew] = batches_.try_emplace(graph);
    if (isNew) {
      admit(graph, line > 0 ? " at line " + std::to_string(line) : "");
    }
    return batch->second;
  }

  void add(const std::string& graph, rdf::StoredTriple triple, unsigned line) {
    bytes_ += sizeof(triple) + triple.subject.size() + triple.predicate.size() + triple.object.size() +
              triple.objectType.size();
    if (objectTypes_.insert(triple.objectType).second && objectTypes_.size() > limits::kDocumentDatatypes) {
      throw base::Error(sqlstate::kProgramLimitExceeded,
                        "document has too many datatypes at line " + std::to_string(line))
          .withDetail("The limit is " + std::to_string(limits::kDocumentDatatypes) + ".");
    }
    batchOf(graph, line).insert(std::move(triple));
    if (bytes_ > kBatchBytes) {
      flush();
    }
  }

  void flush() {
    using Triple = rdf::StoredTriple;
    for (const auto& batch : batches_) {
      const auto column = [&batch](std::string Triple::*member) {
        std::vector<std::string> texts;
        texts.reserve(batch.second.size());
        for (const Triple& triple : batch.second) {
          texts.push_back(triple.*member);
        }
        base::checkpoint();
        return textArrayDatum(texts);
      };
      rows_.add([&] {
        return std::array{textDatum(batch.first),     column(&Triple::subject),  column(&Triple::predicate),
                          column(&Triple::object),    column(&Triple::language), column(&Triple::subjectType),
                          column(&Triple::objectType)};
      });
    }
    batches_.clear();
    bytes_ = 0;
  }

 private:
  static constexpr std::size_t kBatchBytes = std::size_t{32} << 20;

  void admit(const std::string& graph, const std::string& place) {
    if (graph.starts_with("urn:coa:")) {
      throw base::Error(sqlstate::kInvalidParameterValue, "cannot load into graph <" + graph + ">" + place)
          .withDetail("Graphs whose names start with \"urn:coa:\" are made by coa.");
    }
    if (graph.size() > limits::kGraphIriBytes) {
      throw base::Error(sqlstate::kNameTooLong, "graph IRI is too long" + place)
          .withDetail("The limit is " + std::to_string(limits::kGraphIriBytes) + " bytes.");
    }
    if (graphs_.insert(graph).second && graphs_.size() > limits::kStoredGraphs) {
      throw base::Error(sqlstate::kProgramLimitExceeded, "too many stored graphs" + place)
          .withDetail("A namespace can have " + std::to_string(limits::kStoredGraphs) + ".");
    }
  }

  ResultRows rows_;
  std::set<std::string> graphs_;
  std::set<std::string> objectTypes_;
  std::map<std::string, std::set<rdf::StoredTriple>> batches_;
  std::size_t bytes_ = 0;
};

}  // namespace

COA_FUNCTION(coa_check_document_size) {
  rdf::checkDocumentSize(PG_GETARG_INT32(0));
  return 0;
}

COA_FUNCTION(coa_read_batches) {
  const std::string blankPrefix = "load" + std::to_string(PG_GETARG_INT64(4)) + "n";
  // A query can only name a graph by an IRI, so a blank name becomes a Skolem IRI.
  const std::string skolemPrefix = std::string(requiredText(fcinfo, 3, "namespace_base")) + ".well-known/genid/";
  const std::string target(requiredText(fcinfo, 5, "default_graph"));
  TripleBatches batches(fcinfo, textArray(fcinfo, 6));
  if (!target.empty()) {
    batches.batchOf(target, 0);
  }
  bool empty = true;
  const auto add = [&](const rdf::Quad& quad) {
    const std::string graph = !quad.graph ? target
                              : quad.graph->kind == rdf::TermKind::Iri
                                  ? quad.graph->text
                                  : skolemPrefix + rdf::portableLabel(blankPrefix + quad.graph->text);
    batches.add(graph, rdf::StoredTriple::of(quad, blankPrefix), quad.line);
    empty = false;
  };
  const std::string_view base = requiredText(fcinfo, 2, "base");
  rdf::readDocument(requiredText(fcinfo, 0, "document"), requiredText(fcinfo, 1, "format"), base, add);
  if (empty) {
    batches.batchOf(target, 0);
  }
  batches.flush();
  return 0;
}

// GIN's extractValue and extractQuery, which agree on their first two arguments.
COA_FUNCTION(coa_term_keys) {
  const std::string_view text = textOf(PG_GETARG_DATUM(0));
  auto* key = guarded([] { return static_cast<Datum*>(palloc(sizeof(Datum))); });
  const uint32 hash = hash_bytes(reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
  *key = Int32GetDatum(static_cast<int32>(hash));
  *reinterpret_cast<int32*>(PG_GETARG_POINTER(1)) = 1;
  return PointerGetDatum(key);
}

// GIN's consistent. Texts with equal hashes must still be compared.
COA_FUNCTION(coa_term_may_match) {
  *reinterpret_cast<bool*>(PG_GETARG_POINTER(5)) = true;
  return BoolGetDatum(*reinterpret_cast<const bool*>(PG_GETARG_POINTER(0)));
}

COA_FUNCTION(coa_ontology_triples) {
  const auto graph = ontologyGraph(*openVersion(requiredText(fcinfo, 0, "namespace"), AccessLevel::LimitedReader));
  ResultRows rows(fcinfo);
  for (const rdf::StoredTriple& triple : graph->triples) {
    base::checkpoint();
    rows.add([&] {
      return std::array{textDatum(triple.subject), textDatum(triple.predicate), textDatum(triple.object),
                        textDatum(triple.language), Int32GetDatum(ontologyShapeId(triple))};
    });
  }
  return 0;
}

}  // namespace coa::pg
