// The parts of enrichment, rigor and grounding that the catalog's SQL leaves to C++.

#include "document/proposed_terms.h"
#include "enrich/passes.h"
#include "enrich/table_order.h"
#include "induce/grounding/alignment.h"
#include "induce/grounding/grounding.h"
#include "llm/structured.h"
#include "ontology/axioms.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/exec/models.h"
#include "pg/jobs/progress.h"

namespace coa::pg {
namespace {

namespace grounding = induce::grounding;

// One call of coa_internal.run_pass().
class ModelPass {
 public:
  ModelPass(std::string namespaceName, llm::Json input, std::optional<std::int64_t> tokens)
      : namespace_(std::move(namespaceName)), input_(std::move(input)), budget_{.limit = tokens} {}

  // A failure is returned and not raised, which would undo the usage log.
  llm::Json run(std::string_view pass) {
    llm::Json result;
    try {
      result["output"] = output(pass);
    } catch (const base::Error& error) {
      result = {{"error", llm::toJson(error)}};
    }
    result["tokens"] = budget_.spent;
    return result;
  }

 private:
  llm::Json output(std::string_view pass) {
    if (pass == "ground") {
      return matches();
    }
    const auto model = open(llm::Purpose::Chat);
    if (pass == "words") {
      return enrich::describeTables(*model, prompt("enrich.words"), input_.at("tables"),
                                    input_.at("columns_per_request"));
    }
    if (pass == "terms") {
      return document::proposeTerms(*model, prompt("documents.terms"), input_.at("passages"), input_.at("classes"));
    }
    if (pass == "joins") {
      return enrich::proposeJoins(*model, prompt("enrich.joins"), input_.at("tables"), input_.at("parents"));
    }
    return enrich::draftFragment(*model, {prompt("rigor.generator"), prompt("rigor.judge")}, input_.at("table"),
                                 input_.at("context"), input_.at("columns_per_request"));
  }

  llm::Json matches() {
    const std::set<std::string> chosen = input_.at("steps");
    const auto embedder = chosen.contains("embeddings") ? open(llm::Purpose::Embedding) : nullptr;
    const auto reranker = chosen.contains("rerank") ? open(llm::Purpose::Chat) : nullptr;
    const grounding::Steps steps{.labels = chosen.contains("labels"),
                                 .structure = chosen.contains("structure"),
                                 .embedder = embedder.get(),
                                 .reranker = reranker.get(),
                                 .rerankPrompt = prompt("ground.rerank"),
                                 .minScore = input_.at("min_score"),
                                 .subclassScore = input_.at("subclass_score"),
                                 .rejected = input_.at("rejected"),
                                 .progress = [](std::string_view stage, std::size_t done, std::size_t total) {
                                   reportProgress(stage, static_cast<std::int64_t>(done),
                                                  static_cast<std::int64_t>(total));
                                 }};
    std::vector<grounding::OwnTable> tables;
    std::ranges::transform(input_.at("tables"), std::back_inserter(tables), grounding::ownTableFrom);
    const grounding::Vocabulary vocabulary =
        grounding::vocabularyOf(input_.at("ontology"), ontology::triplesOf({.definition = input_.at("triples")}));
    if (vocabulary.classes.empty() && vocabulary.properties.empty()) {
      throw base::Error(sqlstate::kInvalidParameterValue,
                        "ontology <" + vocabulary.iri + "> declares no class or property to ground in");
    }
    llm::Json found = llm::Json::array();
    for (const grounding::Match& match : grounding::ground(tables, vocabulary, steps)) {
      found.push_back({{"table_id", match.table},
                       {"column_name", match.column},
                       {"target", match.target},
                       {"relation", match.relation},
                       {"subclass", match.subclass},
                       {"score", match.score},
                       {"origin", match.byModel ? "model" : "profiled"},
                       {"evidence", match.evidence}});
    }
    return found;
  }

  std::unique_ptr<llm::Model> open(llm::Purpose purpose) {
    std::unique_ptr<llm::Model> model = openModel(namespace_, purpose, &budget_);
    if (!model) {
      throw base::Error(sqlstate::kObjectNotInPrerequisiteState,
                        "namespace \"" + namespace_ + "\" no longer has the model that this work began with");
    }
    return model;
  }

  llm::Prompt prompt(const char* name) const { return promptOf(namespace_, name); }

  std::string namespace_;
  llm::Json input_;
  TokenBudget budget_;
};

}  // namespace

COA_FUNCTION(coa_run_pass) {
  ModelPass pass(std::string(requiredText(fcinfo, 1, "namespace")), llm::Json::parse(requiredText(fcinfo, 2, "input")),
                 PG_ARGISNULL(3) ? std::nullopt : std::optional<std::int64_t>(PG_GETARG_INT64(3)));
  return jsonbDatum(llm::dump(pass.run(requiredText(fcinfo, 0, "pass"))));
}

COA_FUNCTION(coa_parents_first) {
  return jsonbDatum(llm::dump(enrich::parentsFirst(llm::Json::parse(requiredText(fcinfo, 0, "parents")))));
}

COA_FUNCTION(coa_alignment_turtle) {
  return textDatum(grounding::alignmentTurtle(std::string(requiredText(fcinfo, 0, "iri")),
                                              llm::Json::parse(requiredText(fcinfo, 1, "statements"))));
}

}  // namespace coa::pg
