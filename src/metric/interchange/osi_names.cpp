#include "metric/interchange/osi_names.h"

#include <algorithm>

#include "base/cancellation.h"
#include "schema/quoting.h"
#include "text/suggestion.h"
#include "text/unicode.h"

namespace coa::metric::interchange {
namespace {

std::string linksBeforeDataset(const Reference& name) {
  std::string links;
  for (std::size_t i = 0; i + (name.star ? 1 : 2) < name.parts.size(); ++i) {
    links += (name.parts[i].quoted ? schema::quoteIdentifier(name.parts[i].text) : name.parts[i].text) + ".";
  }
  return links;
}

}  // namespace

Dataset& OsiNames::add(Dataset dataset) {
  if (byName_.contains(dataset.name())) {
    throw base::Error(sqlstate::kDuplicateObject, "dataset \"" + dataset.name() + "\" is defined twice");
  }
  Dataset& added = datasets_.emplace_back(std::move(dataset));
  byName_[added.name()] = &added;
  byFoldedName_[text::foldCase(added.name())] = &added;
  if (added.found()) {
    byFoldedName_.emplace(text::foldCase(added.table().name), &added);
    tables_.insert(added.table());
  }
  return added;
}

void OsiNames::addLink(const Dataset& from, const Dataset& to, const PlannedJoin& join) {
  linksTo_.emplace(&to, Link{&from, join});
}

void OsiNames::addMetric(const std::string& name) {
  metrics_.insert(name);
  metricsByFoldedName_.emplace(text::foldCase(name), name);
}

const Dataset* OsiNames::find(const std::string& name) const {
  if (const auto exact = byName_.find(name); exact != byName_.end()) {
    return exact->second;
  }
  const auto folded = byFoldedName_.find(text::foldCase(name));
  return folded == byFoldedName_.end() ? nullptr : folded->second;
}

std::vector<std::string> OsiNames::names() const {
  std::vector<std::string> found;
  found.reserve(datasets_.size());
  for (const Dataset& dataset : datasets_) {
    found.push_back(dataset.name());
  }
  return found;
}

const std::string* OsiNames::metricNamed(const Reference& name, const Context& context) const {
  if (name.parts.size() != 1 || name.star || ((name.inAggregate || context.ofRows) && !context.exact)) {
    return nullptr;
  }
  if (const auto exact = metrics_.find(name.parts[0].text); exact != metrics_.end()) {
    return &*exact;
  }
  const auto folded = metricsByFoldedName_.find(text::foldCase(name.parts[0].text));
  return folded == metricsByFoldedName_.end() ? nullptr : &folded->second;
}

// The one that a name has in front, if any.
const Dataset* OsiNames::datasetOf(const Reference& name, const Context& context) const {
  const std::size_t parts = name.parts.size() - (name.star ? 0 : 1);
  if (parts == 0) {
    return nullptr;
  }
  const std::string& given = name.parts[parts - 1].text;
  if (context.home != nullptr && !context.exact &&
      (text::foldCase(given) == text::foldCase(context.alias) ||
       text::foldCase(given) == text::foldCase(context.home->name()))) {
    return context.home;
  }
  const Dataset* found = find(given);
  if (context.exact) {
    // It may be a link with the name of a table.
    return found != nullptr && (name.star || !found->found() || found->has(name.parts.back())) ? found : nullptr;
  }
  if (found == nullptr) {
    throw base::Error(sqlstate::kUndefinedTable, "dataset \"" + given + "\" does not exist")
        .withHint(text::suggestion(given, names()));
  }
  return found;
}

// Tools that export a star schema leave the fact's name out. It is the one that none of the others refers to.
const Dataset* OsiNames::onlyFact(const std::vector<const Dataset*>& candidates) const {
  std::vector<const Dataset*> facts = candidates;
  std::erase_if(facts, [&](const Dataset* dataset) {
    const auto [first, last] = linksTo_.equal_range(dataset);
    return std::any_of(first, last, [&](const auto& entry) {
      base::checkpoint();
      return entry.second.from != dataset && std::ranges::find(candidates, entry.second.from) != candidates.end();
    });
  });
  return facts.size() == 1 ? facts[0] : nullptr;
}

const Dataset& OsiNames::ownerOf(const NamePart& name, const Context& context,
                                 const std::set<const Dataset*>& read) const {
  if (context.home != nullptr) {
    return *context.home;
  }
  if (datasets_.empty()) {
    throw base::Error(sqlstate::kUndefinedColumn, "the model has no dataset for \"" + name.text + "\" to belong to");
  }
  std::vector<const Dataset*> owners;
  for (const Dataset& dataset : datasets_) {
    base::checkpoint();
    if (dataset.has(name)) {
      owners.push_back(&dataset);
    }
  }
  if (owners.empty()) {
    // The likeliest owner says what is wrong: its source, or the name.
    const auto lost = std::ranges::find_if_not(datasets_, &Dataset::found);
    return lost != datasets_.end() ? *lost : (read.empty() ? datasets_.front() : **read.begin());
  }
  if (read.size() == 1 && (*read.begin())->has(name)) {
    return **read.begin();
  }
  const Dataset* owner = onlyFact(owners);
  if (owner == nullptr) {
    throw base::Error(sqlstate::kAmbiguousColumn, "\"" + name.text + "\" is ambiguous")
        .withHint("Write " + owners[0]->name() + "." + name.text + " or " + owners.back()->name() + "." + name.text +
                  ".");
  }
  return *owner;
}

const Dataset& OsiNames::counted(const Context& context, const std::set<const Dataset*>& read) const {
  std::vector<const Dataset*> all;
  all.reserve(datasets_.size());
  for (const Dataset& dataset : datasets_) {
    all.push_back(&dataset);
  }
  const Dataset* found = context.home != nullptr ? context.home : onlyFact(all);
  found = found != nullptr ? found : onlyFact({read.begin(), read.end()});
  if (found == nullptr) {
    throw base::Error(sqlstate::kInvalidObjectDefinition, "nothing tells whose rows COUNT(*) counts")
        .withHint("Count a key column, as in COUNT(dataset.id).");
  }
  return *found;
}

// Two datasets of one table, such as a buyer and a seller, are told apart by the link that leads to each.
std::string OsiNames::pathTo(const Dataset& dataset, const std::set<const Dataset*>& read,
                             std::set<std::string>& uses) const {
  if (tables_.count(dataset.table()) < 2 || read.size() < 2 || linksTo_.count(&dataset) != 1) {
    return "";
  }
  const Link& link = linksTo_.find(&dataset)->second;
  if (link.from == &dataset) {
    return "";
  }
  uses.insert(link.join.name());
  return schema::quoteIdentifier(link.join.fromColumns[0]) + ".";
}

std::string OsiNames::translate(const std::string& sql, const Context& context, std::set<std::string>& uses,
                                std::set<const Dataset*>& read) const {
  const auto noteDataset = [&](const Reference& name) -> std::optional<std::string> {
    if (const Dataset* dataset = name.parts.empty() ? nullptr : datasetOf(name, context)) {
      read.insert(dataset);
    }
    return std::nullopt;
  };
  rewriteSql(sql, {.name = noteDataset});
  const std::set<const Dataset*> named = read;

  const auto spell = [&](const Reference& name) -> std::optional<std::string> {
    if (const std::string* metric = metricNamed(name, context)) {
      if (!name.inAggregate && !context.ofRows) {
        uses.insert(Planned::metricId(*metric));
      }
      return context.exact ? std::nullopt : std::optional(schema::quoteIdentifier(*metric));
    }
    const Dataset* dataset = name.parts.empty() ? nullptr : datasetOf(name, context);
    if (dataset == nullptr && (context.exact || !(name.inAggregate || context.ofRows))) {
      return std::nullopt;
    }
    if (dataset == nullptr) {
      dataset = name.star ? &counted(context, read) : &ownerOf(name.parts[0], context, named);
      read.insert(dataset);
    }
    const std::string path = context.exact ? linksBeforeDataset(name) : pathTo(*dataset, named, uses);
    return path +
           (name.star ? dataset->spelledTable() + ".*" : dataset->spell(name.parts.back(), uses, context.ofField));
  };
  return rewriteSql(sql, {.name = spell, .asWritten = context.exact});
}

}  // namespace coa::metric::interchange
