// The constraints of SHACL Core on a focus node's values together, or on the triples beside them.

#include "shacl/constraint.h"

namespace coa::shacl {
namespace {

class StructureReader {
 public:
  StructureReader(const Shape& shape, Surroundings& around, Constraints& constraints)
      : shape_(shape), around_(around), graph_(around.graph()), build_(around.builder()), out_(constraints) {}

  void counts() {
    if (const Quad* triple = graph_.only(shape_.node, sh("minCount"))) {
      requirePath(*triple);
      addCount("MinCount", *triple, "", {});
    }
    if (const Quad* triple = graph_.only(shape_.node, sh("maxCount"))) {
      requirePath(*triple);
      addCount("MaxCount", *triple, "", {});
    }
    for (const Quad* triple : graph_.all(shape_.node, sh("hasValue"))) {
      add("HasValue", false, "The value " + graph_.spell(triple->object) + " is missing.",
          [&build = build_, path = shape_.path, triple](const Nodes& focus, const Nodes& /*tested*/) {
            const auto isIt = [&](const Nodes& values) { return sameTerm(values.node, build.term(triple->object)); };
            return Breach{nullptr, negated(build.atLeast(1, focus, path, isIt)), {}};
          });
    }
  }

  void qualifiedCounts() {
    const Quad* qualifier = graph_.only(shape_.node, sh("qualifiedValueShape"));
    if (qualifier == nullptr) {
      return;
    }
    const NodeTest qualifies = [&around = around_, wanted = graph_.shape(*qualifier),
                                siblings = siblingsOf(qualifier->object)](const Nodes& values) {
      std::vector<Expression> tests{around.conforms(values, wanted)};
      for (const Term& sibling : siblings) {
        tests.push_back(negated(around.conforms(values, sibling)));
      }
      return allOf(std::move(tests));
    };
    const std::string words = " conforming to " + graph_.placeOf(*qualifier);
    if (const Quad* triple = graph_.only(shape_.node, sh("qualifiedMinCount"))) {
      addCount("QualifiedMinCount", *triple, words, qualifies);
    }
    if (const Quad* triple = graph_.only(shape_.node, sh("qualifiedMaxCount"))) {
      addCount("QualifiedMaxCount", *triple, words, qualifies);
    }
  }

  void uniqueLanguages() {
    if (!graph_.isTrue(shape_.node, sh("uniqueLang"))) {
      return;
    }
    requirePath(*graph_.only(shape_.node, sh("uniqueLang")));
    add("UniqueLang", false, "Several values have the language \"{?language}\".",
        [&build = build_, path = shape_.path](const Nodes& focus, const Nodes& /*tested*/) {
          const Nodes values = build.valuesOf(eachOnce(focus), path);
          const Variable language = build.variable("language");
          const PatternPtr tagged = filtered(
              patternOf(sparql::Extend{values.pattern, {{language, call(Function::Lang, {valueOf(values.node)})}}}),
              call(Function::NotEqual, {valueOf(language), build.term(Term::literal(""))}));
          return Breach{build.groupsOfAtLeast(2, tagged, {focus.node, language}), {}, {{"language", language}}};
        });
  }

  void pairs() {
    for (const Quad* triple : graph_.all(shape_.node, sh("equals"))) {
      addEquals(graph_.iri(*triple));
    }
    for (const Quad* triple : graph_.all(shape_.node, sh("disjoint"))) {
      add("Disjoint", true, "The value is also one of " + graph_.spell(graph_.iri(*triple)) + ".",
          [&build = build_, triple](const Nodes& focus, const Nodes& values) {
            return Breach{build.triple(focus.node, triple->object, values.node), {}, {{"value", values.node}}};
          });
    }
    addOrder("lessThan", "LessThan", Function::Less, "less than");
    addOrder("lessThanOrEquals", "LessThanOrEquals", Function::LessOrEqual, "at most");
  }

  void closed() {
    if (!graph_.isTrue(shape_.node, sh("closed"))) {
      return;
    }
    const Quad* ignored = graph_.only(shape_.node, sh("ignoredProperties"));
    std::vector<Term> allowed = ignored != nullptr ? graph_.list(*ignored) : std::vector<Term>();
    for (const Term& property : graph_.objects(shape_.node, sh("property"))) {
      std::ranges::copy_if(graph_.objects(property, sh("path")), std::back_inserter(allowed),
                           [](const Term& path) { return path.kind == rdf::TermKind::Iri; });
    }
    add("Closed", true, "The shape is closed, and does not allow this property.",
        [&build = build_, allowed](const Nodes& /*focus*/, const Nodes& values) {
          const Variable property = build.variable("path");
          const Variable object = build.variable("value");
          std::vector<Expression> tests;
          std::ranges::transform(allowed, std::back_inserter(tests),
                                 [&](const Term& each) { return sameTerm(property, build.term(each)); });
          return Breach{patternOf(sparql::Bgp{{{values.node, property, object}}}),
                        negated(anyOf(std::move(tests))),
                        {{"path", property}, {"value", object}}};
        });
  }

 private:
  void add(std::string_view name, bool perValue, std::string explanation, decltype(Constraint::breach) breach) {
    out_.push_back(
        {sh(std::string(name) + "ConstraintComponent"), perValue, std::move(breach), std::move(explanation)});
  }

  void requirePath(const Quad& triple) const {
    if (!shape_.path) {
      throw graph_.illFormed(triple, "needs a shape with sh:path");
    }
  }

  void addCount(std::string_view name, const Quad& triple, const std::string& words, NodeTest test) {
    const bool isLeast = name.ends_with("MinCount");
    const std::int64_t count = graph_.count(triple);
    add(name, false,
        std::string(isLeast ? "There must be at least " : "There may be at most ") + std::to_string(count) +
            (count == 1 ? " value" : " values") + words + ".",
        [=, &build = build_, path = shape_.path, test = std::move(test)](const Nodes& focus, const Nodes& /*tested*/) {
          Expression enough = build.atLeast(isLeast ? count : count + 1, focus, path, test);
          return Breach{nullptr, isLeast ? negated(std::move(enough)) : std::move(enough), {}};
        });
  }

  std::set<Term> siblingsOf(const Term& own) const {
    std::set<Term> siblings;
    if (graph_.isTrue(shape_.node, sh("qualifiedValueShapesDisjoint"))) {
      for (const Term& parent : graph_.subjects(sh("property"), shape_.node)) {
        for (const Term& property : graph_.objects(parent, sh("property"))) {
          std::ranges::move(graph_.objects(property, sh("qualifiedValueShape")),
                            std::inserter(siblings, siblings.end()));
        }
      }
    }
    siblings.erase(own);
    return siblings;
  }

  void addEquals(const Term& other) {
    add("Equals", true, "The value is not one of " + graph_.spell(other) + ".",
        [&build = build_, other](const Nodes& focus, const Nodes& values) {
          return Breach{
              nullptr, negated(exists(build.triple(focus.node, other, values.node))), {{"value", values.node}}};
        });
    add("Equals", false, "This value of " + graph_.spell(other) + " is missing.",
        [&build = build_, path = shape_.path, other](const Nodes& focus, const Nodes& /*tested*/) {
          const Variable wanted = build.variable("value");
          const auto isIt = [&](const Nodes& values) { return sameTerm(values.node, valueOf(wanted)); };
          return Breach{build.triple(focus.node, other, wanted),
                        negated(build.atLeast(1, focus, path, isIt)),
                        {{"value", wanted}}};
        });
  }

  void addOrder(std::string_view property, std::string_view name, Function comparison, const std::string& words) {
    for (const Quad* triple : graph_.all(shape_.node, sh(property))) {
      requirePath(*triple);
      add(name, true, "The value is not " + words + " {?other}, which is " + graph_.spell(graph_.iri(*triple)) + ".",
          [&build = build_, triple, comparison](const Nodes& focus, const Nodes& values) {
            const Variable other = build.variable("other");
            return Breach{build.triple(focus.node, triple->object, other),
                          negated(build.surely(call(comparison, {valueOf(values.node), valueOf(other)}))),
                          {{"value", values.node}, {"other", other}}};
          });
    }
  }

  const Shape& shape_;
  Surroundings& around_;
  const ShapesGraph& graph_;
  Builder& build_;
  Constraints& out_;
};

}  // namespace

void addStructureConstraints(const Shape& shape, Surroundings& around, Constraints& constraints) {
  StructureReader reader(shape, around, constraints);
  reader.counts();
  reader.qualifiedCounts();
  reader.uniqueLanguages();
  reader.pairs();
  reader.closed();
}

}  // namespace coa::shacl
