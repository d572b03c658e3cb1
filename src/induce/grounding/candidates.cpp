#include "induce/grounding/candidates.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/cancellation.h"

namespace coa::induce::grounding {
namespace {

constexpr double kSameName = 0.85;
constexpr double kSameSynonym = 0.65;
constexpr double kOwnNameEndsInIt = 0.55;   // A sales order is an order.
constexpr double kItsNameEndsInOwn = 0.35;  // An album may be a music album.
constexpr double kRole = 0.45;              // The value of the property "employee" is a person.
constexpr double kAllColumnsFit = 0.8;
constexpr double kPropertyName = 0.6;
constexpr double kPropertyOfClass = 0.9;

// What schemas and ontologies commonly call the same attribute.
constexpr std::array<std::pair<std::string_view, std::string_view>, 17> kColumnSynonyms = {
    {{"first name", "given name"},
     {"forename", "given name"},
     {"last name", "family name"},
     {"surname", "family name"},
     {"phone", "telephone"},
     {"phone number", "telephone"},
     {"fax", "fax number"},
     {"email address", "email"},
     {"date of birth", "birth date"},
     {"birthday", "birth date"},
     {"sex", "gender"},
     {"zip", "postal code"},
     {"zip code", "postal code"},
     {"postcode", "postal code"},
     {"website", "url"},
     {"created at", "created"},
     {"updated at", "modified"}}};

void addColumnSynonyms(std::set<Name>& names) {
  static const std::map<Name, Name> kByName = [] {
    std::map<Name, Name> byName;
    for (const auto& [own, foreign] : kColumnSynonyms) {
      byName.emplace(nameOf(own), nameOf(foreign));
    }
    return byName;
  }();
  for (const Name& name : std::set(names)) {
    if (const auto found = kByName.find(name); found != kByName.end()) {
      names.insert(found->second);
    }
  }
}

std::set<Name> namesOf(const llm::Json& subject) {
  const std::string name = subject.at("name");
  return {nameOf(name), nameOf(subject.value("label", name))};
}

// "product_name" is the "name" of a product.
void addNamesWithoutPrefix(std::set<Name>& names, const std::set<Name>& prefixes) {
  for (const Name& name : std::set(names)) {
    for (const Name& prefix : prefixes) {
      if (name.size() > prefix.size() && std::equal(prefix.begin(), prefix.end(), name.begin())) {
        names.emplace(name.begin() + std::ssize(prefix), name.end());
      }
    }
  }
}

template <class Map>
auto placesAt(const Map& map, const Name& name) {
  const auto [first, last] = map.equal_range(name);
  std::set<std::size_t> places;
  std::for_each(first, last, [&](const auto& entry) { places.insert(entry.second); });
  return places;
}

bool intersect(const std::set<std::size_t>& left, const std::set<std::size_t>& right) {
  return std::ranges::any_of(left, [&](std::size_t place) { return right.contains(place); });
}

// Sales by store are not stores.
bool hasPreposition(const Name& name) {
  static const std::set<std::string> kPrepositions = {"at", "by", "for", "from", "in", "of", "on", "per", "to", "with"};
  return std::ranges::any_of(name, [](const std::string& word) { return kPrepositions.contains(word); });
}

std::string spelled(const Name& name) { return '"' + text::joinWords(name, " ") + '"'; }

}  // namespace

OwnTable ownTableFrom(const llm::Json& table) {
  const std::string name = table.at("name");
  OwnTable own{.id = table.at("id"),
               .label = table.value("label", text::joinWords(text::withSingularEnd(text::splitName(name)), " ")),
               .description = table.value("description", ""),
               .names = namesOf(table)};
  for (const llm::Json& synonym : table.value("synonyms", llm::Json::array())) {
    own.synonyms.insert(nameOf(synonym.get<std::string>()));
  }
  for (const llm::Json& column : table.at("columns")) {
    std::set<Name> names = namesOf(column);
    addNamesWithoutPrefix(names, own.names);
    addColumnSynonyms(names);
    if (std::ranges::none_of(names, [](const Name& each) { return each.back() == "id"; })) {
      own.columns.push_back({column.at("name"), std::move(names)});
    }
  }
  return own;
}

void Candidate::add(double weight, std::string reason) {
  score += (1 - score) * weight;
  evidence.push_back(std::move(reason));
}

Matcher::Matcher(const Vocabulary& vocabulary) : vocabulary_(vocabulary), descendants_(vocabulary.classes.size()) {
  constexpr std::ptrdiff_t kLongestEnding = 4;
  for (std::size_t place = 0; place < vocabulary.classes.size(); ++place) {
    base::checkpoint();
    for (const Name& name : vocabulary.classes[place].names) {
      byName_.emplace(name, place);
      for (std::ptrdiff_t length = 1; length < std::ssize(name) && length <= kLongestEnding; ++length) {
        byEnding_.emplace(Name(name.end() - length, name.end()), place);
      }
    }
    std::ranges::for_each(vocabulary.classes[place].lineage, [&](std::size_t ancestor) { ++descendants_[ancestor]; });
  }
}

// Names are not independent witnesses, so only the best counts for each class.
void Matcher::addByLabels(const OwnTable& table, Candidates& candidates) const {
  const auto offer = [&](const auto& index, const Name& name, double weight, Relation relation, const char* reason) {
    for (const std::size_t place : placesAt(index, name)) {
      if (Candidate& candidate = candidates[place]; weight > candidate.score) {
        candidate = {relation, weight, {reason + spelled(name)}};
      }
    }
  };
  for (const Name& name : table.names) {
    offer(byName_, name, kSameName, Relation::Close, "both are called ");
    offer(byEnding_, name, kItsNameEndsInOwn, Relation::Close, "its name ends in ");
    for (auto start = name.begin() + 1; start < name.end() && !hasPreposition(name); ++start) {
      offer(byName_, Name(start, name.end()), kOwnNameEndsInIt, Relation::Broad, "the table's name ends in ");
    }
  }
  for (const Name& synonym : table.synonyms) {
    offer(byName_, synonym, kSameSynonym, Relation::Close, "the table has the synonym ");
  }
}

void Matcher::addByRole(const OwnTable& table, Candidates& candidates) const {
  std::map<std::size_t, const Name*> ranges;
  for (const Name& name : table.names) {
    for (const std::size_t property : placesAt(vocabulary_.propertiesByName, name)) {
      std::ranges::for_each(vocabulary_.properties[property].ranges, [&](std::size_t range) { ranges[range] = &name; });
    }
  }
  for (const auto& [range, name] : ranges) {
    // The root of a hierarchy is true of anything, and one range among several does not confirm a likeness of names.
    const bool isRoot = descendants_[range] >= vocabulary_.classes.size() / 2 && descendants_[range] > 1;
    if (!isRoot && (ranges.size() == 1 || !candidates.contains(range))) {
      candidates.try_emplace(range, Candidate{Relation::Broad})
          .first->second.add(kRole, "it is the range of " + spelled(*name));
    }
  }
}

std::set<std::size_t> Matcher::propertiesNamed(const OwnColumn& column) const {
  std::set<std::size_t> properties;
  for (const Name& name : column.names) {
    properties.merge(placesAt(vocabulary_.propertiesByName, name));
  }
  return properties;
}

// A column counts for less the more classes have its property: "name" tells nothing, and "birth date" much.
void Matcher::addByStructure(const OwnTable& table, Candidates& candidates) const {
  addByRole(table, candidates);
  struct Clue {
    const OwnColumn* column;
    std::set<std::size_t> domains;
    double weight;
  };
  std::vector<Clue> clues;
  const auto all = static_cast<double>(vocabulary_.classes.size() + 1);
  for (const OwnColumn& column : table.columns) {
    Clue clue{&column, {}, 0};
    for (const std::size_t property : propertiesNamed(column)) {
      clue.domains.insert(vocabulary_.properties[property].domains.begin(),
                          vocabulary_.properties[property].domains.end());
    }
    double having = 0;
    for (const std::size_t domain : clue.domains) {
      having += static_cast<double>(descendants_[domain]);
      candidates.try_emplace(domain, Candidate{Relation::Broad});
    }
    if (having > 0 && having < all) {
      clue.weight = std::log(all / having) / std::log(all);
      clues.push_back(std::move(clue));
    }
  }
  for (auto& [place, candidate] : candidates) {
    double weight = 0;
    text::NameWords fitting;
    for (const Clue& clue : clues) {
      if (intersect(clue.domains, vocabulary_.classes[place].lineage)) {
        weight += clue.weight;
        fitting.push_back(clue.column->name);
      }
    }
    // Three telling columns are as good as all of them, and one that fits by chance is little.
    if (const double share = std::min(1.0, weight / 3); share > 0.05) {
      candidate.add(kAllColumnsFit * share, "it has properties for " + text::joinWords(fitting, ", "));
    }
  }
  std::erase_if(candidates, [](const auto& entry) { return entry.second.evidence.empty(); });
}

std::vector<PropertyMatch> Matcher::propertiesOf(const OwnTable& table, const ForeignClass* matched) const {
  std::vector<PropertyMatch> matches;
  for (const OwnColumn& column : table.columns) {
    PropertyMatch best{column.name};
    for (const std::size_t place : propertiesNamed(column)) {
      const ForeignProperty& property = vocabulary_.properties[place];
      if (matched != nullptr && intersect(property.domains, matched->lineage) && best.score < kPropertyOfClass) {
        best = {column.name, place, kPropertyOfClass, "the name fits, and it is a property of " + matched->label};
      } else if (property.domains.empty() && best.score < kPropertyName) {
        best = {column.name, place, kPropertyName, "the name fits, and any class may have it"};
      }
    }
    if (best.score > 0) {
      matches.push_back(std::move(best));
    }
  }
  return matches;
}

}  // namespace coa::induce::grounding
