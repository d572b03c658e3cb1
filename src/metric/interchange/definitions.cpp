#include "metric/interchange/definitions.h"

#include <algorithm>

#include "base/cancellation.h"
#include "metric/check.h"

namespace coa::metric::interchange {
namespace {

constexpr const char* kImportedOrigin = "imported";

Definition metricOf(const Planned& planned) {
  Definition definition{.name = planned.name,
                        .expression = planned.expression,
                        .timeColumn = planned.timeColumn,
                        .filter = planned.filter,
                        .synonyms = planned.words.synonyms,
                        .description = planned.words.description,
                        .label = planned.words.label};
  readOptions(planned.options.dump(), definition);
  definition.origin = kImportedOrigin;
  definition.extras = planned.kept.empty() ? "null" : planned.kept.dump();
  return definition;
}

ComputedDimension dimensionOf(const Planned& planned) {
  return {.table = *planned.table,
          .name = planned.name,
          .expression = planned.expression,
          .synonyms = planned.words.synonyms,
          .description = planned.words.description,
          .origin = kImportedOrigin};
}

// What another engine may well accept. A name that is unknown here would be unknown there too.
bool isMatterOfDialect(const base::Error& error) {
  const std::string& state = error.sqlState();
  return state == sqlstate::kUndefinedFunction || state == sqlstate::kFeatureNotSupported ||
         state == sqlstate::kDatatypeMismatch;
}

class PlanChecker {
 public:
  PlanChecker(Plan& plan, Destination& destination, bool replace)
      : plan_(plan),
        destination_(destination),
        replace_(replace),
        version_(destination.version()),
        checker_(*version_, destination.catalog(), destination.runner()) {}

  std::vector<base::Item> run() {
    std::map<std::string, std::string> expressions;
    for (const Planned& planned : plan_.definitions) {
      base::checkpoint();
      const auto [earlier, isNew] = expressions.emplace(planned.id(), planned.expression);
      if (!isNew && planned.table && earlier->second == planned.expression) {
        continue;  // Two datasets of one table have it.
      }
      if (!isNew) {
        const std::string message = std::string(planned.kind()) + " \"" + planned.title() + "\" is defined twice";
        plan_.report.add(Fault{planned.place, {sqlstate::kDuplicateObject, message}});
      } else if (attempt(planned, [&] { return propose(planned); })) {
        unchecked_[planned.id()] = &planned;
      }
    }
    for (const Planned& planned : plan_.definitions) {
      check(planned.id());
    }
    plan_.report.throwFaults();
    destination_.isolate([&] { checker_.checkDependents(); });
    return checker_.items();
  }

 private:
  // Returns what the work does, or else false.
  bool attempt(const Planned& planned, const std::function<bool()>& work) {
    bool result = false;
    const bool passed = plan_.report.attempt(planned.kind(), planned.title(), planned.place, [&] {
      try {
        result = work();
      } catch (const base::Error& error) {
        if (planned.foreignSql && isMatterOfDialect(error)) {
          throw Unsupported{error.message()};
        }
        throw;
      }
    });
    if (!passed) {
      plan_.leaveOut(planned);
    }
    return result;
  }

  bool propose(const Planned& planned) {
    const std::optional<std::string> stored =
        planned.table
            ? version_->definition(base::item_kind::kDimension, dimensionItemName(*planned.table, planned.name))
            : version_->definition(base::item_kind::kMetric, planned.name);
    const Json earlier = Json::parse(stored.value_or("{}"));
    if (!replace_ && earlier.value("origin", "") == "steward") {
      plan_.report.add({planned.kind(), planned.title(), kNotImported, planned.place,
                        "a steward's definition has this name, and stands; the option \"replace\" overrides it"});
      return false;
    }
    if (planned.table) {
      checker_.propose(dimensionOf(planned));
      return true;
    }
    Definition definition = metricOf(planned);
    // Most formats cannot speak of roles, so their silence lifts no restriction.
    if (definition.roles.empty()) {
      definition.roles = earlier.value("roles", std::vector<std::string>());
    }
    checker_.propose(definition);
    return true;
  }

  // After all that it uses, so that a fault is reported only where it is.
  void check(const std::string& id) {
    base::checkpoint();
    const auto entry = unchecked_.extract(id);
    if (entry.empty()) {
      return;
    }
    const Planned& planned = *entry.mapped();
    for (const std::string& used : planned.uses) {
      check(used);
    }
    attempt(planned, [&] {
      const auto lost =
          std::ranges::find_if(planned.uses, [&](const auto& used) { return plan_.leftOut.contains(used); });
      if (lost != planned.uses.end()) {
        throw Unsupported{"it needs " + *lost + ", which is not imported"};
      }
      destination_.isolate([&] {
        if (planned.table) {
          checker_.check(*planned.table, planned.name);
        } else {
          checker_.check(planned.name);
        }
      });
      plan_.report.add({planned.kind(), planned.title(), kImported, planned.place, planned.detail});
      return true;
    });
  }

  Plan& plan_;
  Destination& destination_;
  bool replace_;
  std::shared_ptr<const base::Version> version_;
  Checker checker_;
  std::map<std::string, const Planned*> unchecked_;
};

}  // namespace

std::vector<base::Item> checkDefinitions(Plan& plan, Destination& destination, bool replace) {
  return PlanChecker(plan, destination, replace).run();
}

}  // namespace coa::metric::interchange
