// The constraints of SHACL Core that each value meets or breaks by itself.

#include <algorithm>
#include <array>
#include <chrono>
#include <span>

#include "base/cancellation.h"
#include "rdf/xsd.h"
#include "shacl/constraint.h"

namespace coa::shacl {
namespace {

struct RangeKind {
  std::string_view property;
  std::string_view component;
  Function comparison;
  std::string_view words;
};

constexpr auto kRangeKinds = std::to_array<RangeKind>({
    {"minExclusive", "MinExclusive", Function::Greater, "greater than"},
    {"minInclusive", "MinInclusive", Function::GreaterOrEqual, "at least"},
    {"maxExclusive", "MaxExclusive", Function::Less, "less than"},
    {"maxInclusive", "MaxInclusive", Function::LessOrEqual, "at most"},
});

Term shiftedByHours(rdf::DateTimeParts parts, int hours) {
  const int hour = parts.hour + hours;
  const int days = hour < 0 ? -1 : hour / 24;
  const std::chrono::year_month_day day(
      std::chrono::sys_days(std::chrono::year(static_cast<int>(parts.year)) / parts.month / parts.day) +
      std::chrono::days(days));
  parts.year = static_cast<int>(day.year());
  parts.month = static_cast<int>(static_cast<unsigned>(day.month()));
  parts.day = static_cast<int>(static_cast<unsigned>(day.day()));
  parts.hour = hour - days * 24;
  return Term::literal(rdf::formatDateTime(parts), rdf::kXsdDateTime);
}

// In XSD, a time with a zone and one without are in order only if they are so in every zone, up to 14 hours from UTC.
Expression isInRange(Variable value, Function comparison, const Term& bound, Builder& build) {
  Expression plain = call(comparison, {valueOf(value), build.term(bound)});
  const std::optional<rdf::DateTimeParts> parts =
      bound.datatype == rdf::kXsdDateTime ? rdf::parseDateTime(bound.text) : std::nullopt;
  if (!parts || std::abs(parts->year) >= static_cast<int>(std::chrono::year::max())) {
    return plain;
  }
  const bool isLowerBound = comparison == Function::Greater || comparison == Function::GreaterOrEqual;
  Expression inEveryZone = call(isLowerBound ? Function::Greater : Function::Less,
                                {valueOf(value), build.term(shiftedByHours(*parts, isLowerBound ? 14 : -14))});
  Expression zonedAlike = call(parts->zoneMinutes ? Function::NotEqual : Function::Equal,
                               {call(Function::Tz, {valueOf(value)}), build.term(Term::literal(""))});
  return call(Function::If, {std::move(zonedAlike), std::move(plain), std::move(inEveryZone)});
}

Expression hasDatatype(Variable value, const Term& datatype, Builder& build) {
  std::vector<Expression> tests{
      call(Function::IsLiteral, {valueOf(value)}),
      call(Function::SameTerm, {call(Function::Datatype, {valueOf(value)}), build.term(datatype)})};
  const rdf::ValueSpace space = rdf::valueSpaceOf(datatype.text);
  if (space >= rdf::ValueSpace::Integer && space <= rdf::ValueSpace::Double) {
    tests.push_back(call(Function::IsNumeric, {valueOf(value)}));
  } else if (space >= rdf::ValueSpace::Boolean && space < rdf::ValueSpace::Other) {
    // An ill-typed literal has no value to compare.
    tests.push_back(call(Function::Bound, {call(Function::LessOrEqual, {valueOf(value), valueOf(value)})}));
  }
  return allOf(std::move(tests));
}

// By halves, so that a long list makes no deep expression.
Expression countOfTrue(std::span<Expression> tests, Builder& build) {
  base::checkpoint();
  if (tests.empty()) {
    return build.number(0);
  }
  if (tests.size() == 1) {
    return call(Function::If, {std::move(tests[0]), build.number(1), build.number(0)});
  }
  const std::size_t half = tests.size() / 2;
  return call(Function::Add, {countOfTrue(tests.first(half), build), countOfTrue(tests.subspan(half), build)});
}

class ValueConstraintReader {
 public:
  ValueConstraintReader(const Shape& shape, Surroundings& around, Constraints& constraints)
      : shape_(shape.node), around_(around), graph_(around.graph()), build_(around.builder()), out_(constraints) {}

  void types() {
    for (const Quad* triple : graph_.all(shape_, sh("class"))) {
      add("Class", "is not an instance of " + graph_.spell(graph_.iri(*triple)),
          [&around = around_, triple](const Nodes& values) {
            return exists(around.instances(values.node, triple->object));
          });
    }
    if (const Quad* triple = graph_.only(shape_, sh("datatype"))) {
      add("Datatype", "is not a valid " + graph_.spell(graph_.iri(*triple)),
          [&build = build_, triple](const Nodes& values) { return hasDatatype(values.node, triple->object, build); });
    }
    if (const Quad* triple = graph_.only(shape_, sh("nodeKind"))) {
      add("NodeKind", "is not of the kind " + graph_.spell(triple->object),
          [kinds = nodeKinds(*triple)](const Nodes& values) {
            std::vector<Expression> tests;
            std::ranges::transform(kinds, std::back_inserter(tests),
                                   [&](Function kind) { return call(kind, {valueOf(values.node)}); });
            return anyOf(std::move(tests));
          });
    }
  }

  void ranges() {
    for (const RangeKind& kind : kRangeKinds) {
      const Quad* triple = graph_.only(shape_, sh(kind.property));
      if (triple == nullptr) {
        continue;
      }
      if (triple->object.kind != rdf::TermKind::Literal) {
        throw graph_.illFormed(*triple, "must be a literal");
      }
      add(kind.component, "is not " + std::string(kind.words) + " " + graph_.spell(triple->object),
          [&build = build_, triple, kind](const Nodes& values) {
            return build.surely(isInRange(values.node, kind.comparison, triple->object, build));
          });
    }
  }

  void strings() {
    length("minLength", "MinLength", Function::GreaterOrEqual, "is shorter than ");
    length("maxLength", "MaxLength", Function::LessOrEqual, "is longer than ");
    for (const Quad* triple : graph_.all(shape_, sh("pattern"))) {
      const Quad* flags = graph_.only(shape_, sh("flags"));
      add("Pattern", "does not match the pattern \"" + graph_.string(*triple) + "\"",
          [&build = build_, triple, letters = flags != nullptr ? graph_.string(*flags) : ""](const Nodes& values) {
            return build.surely(
                call(Function::Regex, {call(Function::Str, {valueOf(values.node)}), build.term(triple->object),
                                       build.term(Term::literal(letters))}));
          });
    }
    if (const Quad* triple = graph_.only(shape_, sh("languageIn"))) {
      addAnyOf("LanguageIn", "is in none of the languages", *triple,
               [&build = build_](const Nodes& values, const Term& range) {
                 return build.surely(
                     call(Function::LangMatches, {call(Function::Lang, {valueOf(values.node)}), build.term(range)}));
               });
    }
    if (const Quad* triple = graph_.only(shape_, sh("in"))) {
      addAnyOf("In", "is none of", *triple, [&build = build_](const Nodes& values, const Term& member) {
        return sameTerm(values.node, build.term(member));
      });
    }
  }

  void otherShapes() {
    const auto conforms = [&around = around_](const Nodes& values, const Term& shape) {
      return around.conforms(values, shape);
    };
    for (const Quad* triple : graph_.all(shape_, sh("node"))) {
      add("Node", "does not conform to " + nameOf(graph_.shape(*triple)),
          [=](const Nodes& values) { return conforms(values, triple->object); });
    }
    for (const Quad* triple : graph_.all(shape_, sh("not"))) {
      add("Not", "conforms to " + nameOf(graph_.shape(*triple)) + ", which it must not",
          [=](const Nodes& values) { return negated(conforms(values, triple->object)); });
    }
    for (const Quad* triple : graph_.all(shape_, sh("and"))) {
      add("And", "does not conform to all the shapes of " + graph_.placeOf(*triple),
          [=, shapes = graph_.list(*triple)](const Nodes& values) { return allOf(forEach(shapes, values, conforms)); });
    }
    for (const Quad* triple : graph_.all(shape_, sh("or"))) {
      add("Or", "conforms to none of the shapes of " + graph_.placeOf(*triple),
          [=, shapes = graph_.list(*triple)](const Nodes& values) { return anyOf(forEach(shapes, values, conforms)); });
    }
    for (const Quad* triple : graph_.all(shape_, sh("xone"))) {
      add("Xone", "does not conform to exactly one of the shapes of " + graph_.placeOf(*triple),
          [=, &build = build_, shapes = graph_.list(*triple)](const Nodes& values) {
            std::vector<Expression> tests = forEach(shapes, values, conforms);
            return call(Function::Equal, {countOfTrue(tests, build), build.number(1)});
          });
    }
  }

 private:
  using MemberTest = std::function<Expression(const Nodes&, const Term&)>;

  static std::vector<Expression> forEach(const std::vector<Term>& members, const Nodes& values,
                                         const MemberTest& test) {
    std::vector<Expression> tests;
    std::ranges::transform(members, std::back_inserter(tests),
                           [&](const Term& member) { return test(values, member); });
    return tests;
  }

  void add(std::string_view component, const std::string& words, NodeTest passes) {
    out_.push_back(valueConstraint(component, "The value " + words + ".", std::move(passes)));
  }

  void addAnyOf(std::string_view component, std::string words, const Quad& triple, MemberTest test) {
    constexpr std::size_t kMostNamed = 10;
    std::vector<Term> members = graph_.list(triple);
    for (std::size_t i = 0; i < std::min(members.size(), kMostNamed); ++i) {
      words += (i == 0 ? " " : ", ") + graph_.spell(members[i]);
    }
    if (members.size() > kMostNamed) {
      words += " and " + std::to_string(members.size() - kMostNamed) + " more";
    }
    add(component, words, [members = std::move(members), test = std::move(test)](const Nodes& values) {
      return anyOf(forEach(members, values, test));
    });
  }

  void length(std::string_view property, std::string_view component, Function comparison, const std::string& words) {
    if (const Quad* triple = graph_.only(shape_, sh(property))) {
      add(component, words + triple->object.text + " characters",
          [&build = build_, comparison, limit = graph_.count(*triple)](const Nodes& values) {
            return build.surely(call(comparison, {call(Function::StrLen, {call(Function::Str, {valueOf(values.node)})}),
                                                  build.number(limit)}));
          });
    }
  }

  std::vector<Function> nodeKinds(const Quad& triple) const {
    const std::map<Term, std::vector<Function>> kinds = {
        {sh("BlankNode"), {Function::IsBlank}},
        {sh("IRI"), {Function::IsIri}},
        {sh("Literal"), {Function::IsLiteral}},
        {sh("BlankNodeOrIRI"), {Function::IsBlank, Function::IsIri}},
        {sh("BlankNodeOrLiteral"), {Function::IsBlank, Function::IsLiteral}},
        {sh("IRIOrLiteral"), {Function::IsIri, Function::IsLiteral}}};
    if (!kinds.contains(triple.object)) {
      throw graph_.illFormed(triple, "must be sh:IRI, sh:BlankNode, sh:Literal, or two of them as in sh:IRIOrLiteral");
    }
    return kinds.at(triple.object);
  }

  std::string nameOf(const Term& shape) const {
    const std::vector<const Quad*>& triples = graph_.about(shape);
    return shape.kind == rdf::TermKind::Iri || triples.empty() ? graph_.spell(shape)
                                                               : "the shape with " + graph_.placeOf(*triples[0]);
  }

  const Term& shape_;
  Surroundings& around_;
  const ShapesGraph& graph_;
  Builder& build_;
  Constraints& out_;
};

}  // namespace

void addValueConstraints(const Shape& shape, Surroundings& around, Constraints& constraints) {
  ValueConstraintReader reader(shape, around, constraints);
  reader.types();
  reader.ranges();
  reader.strings();
  reader.otherShapes();
}

}  // namespace coa::shacl
