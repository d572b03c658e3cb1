#include "shacl/validator.h"

#include <algorithm>
#include <utility>

#include "base/cancellation.h"
#include "base/forwarding_version.h"
#include "mapping/entailment.h"
#include "rdf/local_name.h"
#include "relational/printer.h"
#include "text/suggestion.h"

namespace coa::shacl {
namespace {

class VersionWithShapes final : public base::ForwardingVersion {
 public:
  VersionWithShapes(std::shared_ptr<const base::Version> inner, const ShapesGraph& shapes)
      : ForwardingVersion(std::move(inner)), shapes_(shapes) {}

  std::optional<base::StoredGraph> systemGraph(const std::string& iri) const override {
    return iri == kShapesGraph ? shapes_.asStoredGraph() : ForwardingVersion::systemGraph(iri);
  }

 private:
  const ShapesGraph& shapes_;
};

using Bindings = std::map<std::string_view, const Term*>;

// With {?name} and {$name} replaced.
Term filledIn(Term message, const Bindings& bindings) {
  const std::string written = std::exchange(message.text, {});
  std::size_t copied = 0;
  for (std::size_t open = written.find('{'); open != std::string::npos; open = written.find('{', open + 1)) {
    base::checkpoint();
    const std::size_t end = written.find_first_of("{}", open + 1);
    const bool isSlot =
        end != std::string::npos && written[end] == '}' && (written[open + 1] == '?' || written[open + 1] == '$');
    const auto found =
        isSlot ? bindings.find(std::string_view(written).substr(open + 2, end - open - 2)) : bindings.end();
    if (found != bindings.end()) {
      message.text.append(written, copied, open - copied).append(plainText(*found->second));
      copied = end + 1;
      checkReportSize(message.text);
    }
  }
  message.text.append(written, copied);
  return message;
}

Result resultOf(Result result, const Check& check, const Row& row) {
  result.focus = row[0].value();
  Bindings bindings{{"this", &result.focus}};
  std::size_t column = 0;
  for (const auto& entry : check.shown) {
    if (const std::optional<Term>& cell = row[++column]) {
      bindings[entry.first] = &*cell;
    }
  }
  if (bindings.contains("failure") && *bindings["failure"] == Term::literal("true", rdf::kXsdBoolean)) {
    throw base::Error(sqlstate::kInvalidObjectDefinition, "a SPARQL constraint reports a failure")
        .withDetail("Its shape is " + plainText(result.shape) + ", and the focus node " + plainText(result.focus) +
                    ".");
  }
  if (bindings.contains("path") && bindings["path"]->kind == rdf::TermKind::Iri) {
    result.path = linkPath(*bindings["path"]);
  }
  if (bindings.contains("value")) {
    result.value = *bindings["value"];
  } else if (!check.shape.path && check.shown.contains("this")) {
    result.value = result.focus;
  }
  for (Term& message : result.messages) {
    message = filledIn(std::move(message), bindings);
  }
  if (bindings.contains("message")) {
    result.messages = {*bindings["message"]};
  }
  return result;
}

}  // namespace

Validator::Validator(const ShapesDocument& shapes, const std::shared_ptr<const base::Version>& version,
                     schema::Catalog& catalog, QueryRunner run, Options options)
    : baseIri_(shapes.base),
      vocabularyIri_(version->info().vocabularyIri()),
      graph_(shapes, *version),
      rules_(std::make_shared<VersionWithShapes>(version, graph_)),
      catalog_(catalog),
      run_(std::move(run)),
      options_(std::move(options)),
      targeted_(targetedShapes(graph_)) {
  if (options_.only) {
    keepOnly(*options_.only);
  }
}

void Validator::keepOnly(const std::vector<std::string>& names) {
  std::set<std::string> known;
  const auto isNamed = [&](const Term& term) {
    bool named = false;
    for (const std::string& spelling : {term.text, std::string(rdf::localName(term.text)), graph_.spell(term)}) {
      known.insert(spelling);
      named = named || std::ranges::find(names, spelling) != names.end();
    }
    return named;
  };
  std::erase_if(targeted_, [&](const auto& entry) {
    base::checkpoint();
    return std::ranges::count_if(entry.second, isNamed) + (isNamed(entry.first) ? 1 : 0) == 0;
  });
  for (const std::string& name : names) {
    if (!known.contains(name)) {
      throw base::Error(sqlstate::kUndefinedObject, "\"" + name + "\" is neither a shape with targets nor its class")
          .withHint(text::suggestion(name, {known.begin(), known.end()}));
    }
  }
}

void Validator::validate(const std::function<void(const Result&)>& report) {
  compileChecks(rewrite::ResultForm::Terms, [&](const Check& check, const std::string& sql) {
    const Result common = commonResult(check);
    run_(sql, check.shown.size() + 1, [&](const Row& row) { report(resultOf(common, check, row)); });
  });
}

void Validator::explain(const std::function<void(const Result&, const std::string&)>& use) {
  compileChecks(rewrite::ResultForm::Natural,
                [&](const Check& check, const std::string& sql) { use(commonResult(check), sql); });
}

void Validator::compileChecks(rewrite::ResultForm form,
                              const std::function<void(const Check&, const std::string&)>& use) {
  SparqlConstraints sparql(graph_, {baseIri_, vocabularyIri_}, ontology::Aliases(rules_.version()));
  for (const auto& [shape, classes] : targeted_) {
    CheckWriter writer(
        graph_, sparql, [this](const Term& type) -> const auto& { return subclassesOf(type); });
    writer.forEachCheck(shape, classes, [&](const Check& check) {
      std::vector<Variable> projection{check.focus};
      std::ranges::transform(check.shown, std::back_inserter(projection),
                             [](const auto& entry) { return entry.second; });
      rewrite::Request request =
          writer.builder().request(check.pattern, std::move(projection), options_.mostPerConstraint);
      request.form = form;
      use(check, sqlOf(std::move(request)));
    });
  }
}

std::string Validator::sqlOf(rewrite::Request request) {
  request.reasoning = options_.reasoning;
  const rewrite::Compiled compiled = rewrite::compile(request, rules_, catalog_);
  return relational::printSql(compiled.tree, compiled.specialization.parametersFor(request.query.constants).value());
}

// By the data graph's own rdfs:subClassOf, and by that of the imported ontologies.
const std::vector<Term>& Validator::subclassesOf(const Term& type) {
  if (const auto found = subclasses_.find(type); found != subclasses_.end()) {
    return found->second;
  }
  if (!statedSubclasses_) {
    Builder build;
    const std::vector<Variable> pair{build.variable("subclass"), build.variable("class")};
    const rewrite::Request request = build.request(build.triple(pair[0], rdfs("subClassOf"), pair[1]), pair);
    statedSubclasses_.emplace();
    run_(sqlOf(request), pair.size(), [&](const Row& row) { statedSubclasses_->emplace(*row[1], *row[0]); });
  }
  std::vector<Term> classes{type};
  std::set<Term> seen{type};
  const auto add = [&](const Term& subclass) {
    if (seen.insert(subclass).second) {
      classes.push_back(subclass);
    }
  };
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (std::size_t i = 0; i < classes.size(); ++i) {
    base::checkpoint();
    const Term next = classes[i];  // NOLINT(performance-unnecessary-copy-initialization): for the same reason.
    const auto [first, last] = statedSubclasses_->equal_range(next);
    std::for_each(first, last, [&](const auto& entry) { add(entry.second); });
    if (mapping::Entailment* entailment = rules_.entailment()) {
      for (const ontology::Concept& below : entailment->hierarchy().axiomsOf(next.text).subConcepts) {
        if (below.kind == ontology::Concept::Kind::Class && !below.iri.starts_with("_:")) {
          add(Term::iri(below.iri));
        }
      }
    }
  }
  return subclasses_[type] = std::move(classes);
}

Result Validator::commonResult(const Check& check) const {
  const Constraint& constraint = check.constraint;
  const Quad* severity = constraint.source ? graph_.only(*constraint.source, sh("severity")) : nullptr;
  severity = severity != nullptr ? severity : graph_.only(check.shape.node, sh("severity"));
  std::vector<Term> messages = graph_.objects(check.shape.node, sh("message"));
  if (!constraint.messages.empty() && (constraint.source || messages.empty())) {
    messages = constraint.messages;
  }
  return {.path = check.shape.path,
          .severity = severity != nullptr ? graph_.iri(*severity) : sh("Violation"),
          .component = constraint.component,
          .shape = check.shape.node,
          .constraint = constraint.source,
          .messages = messages.empty() ? std::vector{Term::literal(constraint.explanation)} : std::move(messages)};
}

}  // namespace coa::shacl
