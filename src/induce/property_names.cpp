// The names of literals and links. Tables may share a name, but a literal and a link never do.

#include <array>
#include <map>
#include <set>

#include "base/cancellation.h"
#include "induce/draft.h"
#include "schema/quoting.h"
#include "text/names.h"

namespace coa::induce {
namespace {

using NameSet = std::set<std::string>;

std::string runTogether(const text::NameWords& words) { return text::lowerCamel({text::joinWords(words, "")}); }

// What a link is named after. A whole column name would be mistaken for that column's literal.
struct LinkStem {
  text::NameWords words;
  bool wholeColumn = false;
};

LinkStem stemOf(const Link& link) {
  const text::NameWords parent = text::withSingularEnd(text::splitName(link.join->parent.name));
  if (link.join->columns.size() > 1) {
    return {parent};
  }
  text::NameWords words = text::splitName(link.join->columns.front());
  for (const char* ending : std::array{"id", "identifier", "key", "code"}) {
    if (words.size() > 1 && runTogether({words.back()}) == ending) {
      words.pop_back();
      return {words};
    }
    // "paperid" has an ending where "paid" has none; only the parent's name tells.
    if (runTogether(words) == runTogether(parent) + ending) {
      return {parent};
    }
  }
  return {words, true};
}

std::string appendedNames(const ColumnNames& names) {
  std::string suffix;
  for (const std::string& name : names) {
    suffix += text::upperCamel(text::splitName(name));
  }
  return suffix;
}

class PropertyNamer {
 public:
  explicit PropertyNamer(Draft& draft) : draft_(draft) {
    for (const Entity& entity : draft.entities) {
      for (const Link& link : entity.links) {
        links_.insert(link.name.text);
      }
      for (const Shortcut& shortcut : entity.shortcuts) {
        shortcuts_.insert(shortcut.name.text);
      }
    }
  }

  void nameLiterals(Entity& entity) {
    std::vector<std::string> plain;
    NameSet own;
    for (std::size_t i = 0; i < entity.literals.size(); ++i) {
      base::checkpoint();
      plain.push_back(text::lowerCamel(text::splitName(entity.table->columns[i].name)));
      own.insert(entity.literals[i].text);
    }
    // Of "unitPrice" and unit_price, the one that is already spelled so gets the name.
    for (const bool exactOnly : {true, false}) {
      for (std::size_t i = 0; i < plain.size(); ++i) {
        const bool inTurn = !exactOnly || plain[i] == entity.table->columns[i].name;
        if (entity.literals[i].text.empty() && inTurn && !namesLink(plain[i]) && own.insert(plain[i]).second) {
          entity.literals[i].text = plain[i];
        }
      }
    }
    for (std::size_t i = 0; i < plain.size(); ++i) {
      if (entity.literals[i].text.empty()) {
        entity.literals[i].text = distinctLiteral(entity, entity.table->columns[i].name, plain[i], own);
        own.insert(entity.literals[i].text);
      }
      literals_.insert(entity.literals[i].text);
    }
  }

  void nameLinks(Entity& entity) {
    NameSet own;
    std::map<std::string, std::vector<Link*>> byPlainName;
    for (Link& link : entity.links) {
      base::checkpoint();
      if (link.name.published) {
        own.insert(link.name.text);
      } else {
        const LinkStem stem = stemOf(link);
        const std::string name = text::lowerCamel(stem.words);
        byPlainName[stem.wholeColumn || literals_.contains(name) ? name + "Ref" : name].push_back(&link);
      }
    }
    const auto isTaken = [&](const std::string& name) {
      return own.contains(name) || literals_.contains(name) || shortcuts_.contains(name);
    };
    for (const auto& [plain, rivals] : byPlainName) {
      const bool clash = rivals.size() > 1 || isTaken(plain);
      for (Link* link : rivals) {
        base::checkpoint();
        link->name.text = numberedUntilFree(clash ? plain + distinguishingSuffix(entity, *link) : plain, isTaken);
        own.insert(link->name.text);
        links_.insert(link->name.text);
      }
    }
  }

  void nameShortcuts(Entity& junction) {
    const auto isTaken = [this](const std::string& name) { return literals_.contains(name) || namesLink(name); };
    for (Shortcut& shortcut : junction.shortcuts) {
      base::checkpoint();
      if (shortcut.name.published) {
        continue;
      }
      const text::NameWords stem = stemOf(*shortcut.far).words;
      std::string name = text::lowerCamel(text::splitName(junction.className.text)) + text::upperCamel(stem);
      if (literals_.contains(name)) {
        name += "Ref";
      }
      if (isTaken(name) || stem == stemOf(*shortcut.near).words) {
        name += appendedNames(shortcut.far->join->columns);
      }
      shortcut.name.text = numberedUntilFree(name, isTaken);
      shortcuts_.insert(shortcut.name.text);
    }
  }

 private:
  bool namesLink(const std::string& name) const { return links_.contains(name) || shortcuts_.contains(name); }

  std::string distinctLiteral(const Entity& entity, const std::string& column, const std::string& plain,
                              const NameSet& own) {
    base::checkpoint();
    const std::string suffix = namesLink(plain) ? "Value" : '_' + text::joinWords(text::splitName(column), "_");
    std::string name = numberedUntilFree(
        plain + suffix, [&](const std::string& candidate) { return own.contains(candidate) || namesLink(candidate); });
    draft_.notes.push_back(schema::quoteTable(entity.table->name) + '.' + schema::quoteIdentifier(column) +
                           " is :" + name + ", because :" + plain + " is taken.");
    return name;
  }

  // The columns' names, unless the same columns also lead to another parent.
  static std::string distinguishingSuffix(const Entity& entity, const Link& link) {
    const bool sharesColumns = std::ranges::any_of(entity.links, [&](const Link& other) {
      return other.parent != link.parent && other.join->columns == link.join->columns;
    });
    return sharesColumns ? link.parent->className.text : appendedNames(link.join->columns);
  }

  Draft& draft_;
  NameSet literals_;
  NameSet links_;
  NameSet shortcuts_;
};

}  // namespace

void nameProperties(Draft& draft) {
  PropertyNamer namer(draft);
  for (Entity& entity : draft.entities) {
    namer.nameLiterals(entity);
  }
  for (Entity& entity : draft.entities) {
    namer.nameLinks(entity);
  }
  for (Entity& entity : draft.entities) {
    namer.nameShortcuts(entity);
  }
}

}  // namespace coa::induce
