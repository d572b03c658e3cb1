#include "reader/syntax/grammar.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "text/unicode.h"
#include "text/words.h"

namespace coa::reader {
namespace {

NamedAction actionNamed(std::string_view name) {
  for (const auto& list : {constantActions(), nounActions(), conditionActions(), superlativeActions(),
                           modifierActions(), listActions(), timeActions(), questionActions()}) {
    if (const auto found = std::ranges::find(list, name, &NamedAction::name); found != list.end()) {
      return *found;
    }
  }
  throw base::Error(sqlstate::kInternalError, "the grammar names an unknown action, " + std::string(name));
}

}  // namespace

Grammar::Grammar(const Language& language) : language_(language), nodes_(1) {
  for (const std::string_view name : partsOf("Question FollowUp Skip Thing Field Value Facet Via NounVia Verb Num "
                                             "Period Text Person Earlier Chosen Again Who Them ThisOne",
                                             ' ')) {
    symbolNamed(name);
  }
  for (const WordGroup& group : language.words) {
    addWords(symbolNamed(group.symbol), group.phrases, group.sense, group.cost);
  }
  for (const auto& [list, traits] : {std::pair(language.verbs, 0U), std::pair(language.datedVerbs, 0U + Dated),
                                     std::pair(language.skilledVerbs, 0U + Skilled)}) {
    for (const std::string_view verb : partsOf(list)) {
      verbs_[stemOf(std::string(verb), language)] = {.traits = Verb | Relating | traits};
    }
  }
  std::ranges::for_each(language.rules, [&](std::string_view line) { addRule(line); });
  starts_.assign(symbols_.size(), -1);
  for (const auto& [first, node] : nodes_[0].next) {
    starts_[first] = node;
  }
  findNeighbours();
}

void Grammar::findNeighbours() {
  if (symbols_.size() > kEdge) {
    throw base::Error(sqlstate::kInternalError, "the grammar has too many symbols");
  }
  std::vector<Symbols> lasts(symbols_.size());
  before_ = after_ = lasts;
  for (std::size_t own = 0; own < lasts.size(); ++own) {
    lasts[own].set(own);
  }
  for (const int whole : {symbol::Question, symbol::FollowUp}) {
    before_[whole].set(kEdge);
    after_[whole].set(kEdge);
  }
  for (bool grew = true; std::exchange(grew, false);) {
    const auto widen = [&](Symbols& symbols, const Symbols& more) {
      const Symbols was = symbols;
      symbols |= more;
      grew = grew || symbols != was;
    };
    for (const auto& [whole, parts] : rules_) {
      widen(lasts[whole], lasts[parts.back()]);
      widen(before_[parts.front()], before_[whole]);
      widen(after_[parts.back()], after_[whole]);
      for (std::size_t i = 1; i < parts.size(); ++i) {
        widen(before_[parts[i]], lasts[parts[i - 1]]);
        after_[parts[i - 1]].set(parts[i]);
      }
    }
  }
  rules_ = {};
}

// A quoted word in a rule is a symbol of its own.
int Grammar::symbolNamed(std::string_view name) {
  const auto [entry, isNew] = symbols_.try_emplace(std::string(name), symbols_.size());
  if (isNew && name.starts_with('\'')) {
    addWords(entry->second, name, {}, 0);
  }
  return entry->second;
}

void Grammar::addWords(int symbol, std::string_view phrases, const Sense& sense, double cost) {
  for (const std::string_view written : partsOf(phrases)) {
    const text::Phrase phrase = text::splitPhrase(written);
    FunctionWord word{.symbol = symbol, .sense = sense, .cost = cost};
    for (std::size_t i = 0; i < phrase.units.size(); ++i) {
      word.units.push_back(text::foldCase(phrase.span(i, i + 1)));
    }
    words_[word.units.at(0)].push_back(word);
  }
}

// Symbol = Part Part.1 Optional? Either|Or > action +Trait @cost
void Grammar::addRule(std::string_view line) {
  const std::vector<std::string_view> pieces = partsOf(line, ' ');
  RuleNode::Ending ending{.symbol = symbolNamed(pieces[0])};
  std::vector<std::string_view> parts;
  for (std::size_t i = 2; i < pieces.size(); ++i) {
    if (pieces[i] == ">") {
      const NamedAction named = actionNamed(pieces.at(++i));
      ending.action = named.action;
      ending.readsNegation = named.readsNegation;
    } else if (pieces[i].starts_with('+')) {
      ending.traits |= traitNamed(pieces[i].substr(1));
    } else if (pieces[i].starts_with('@')) {
      ending.cost = std::stoi(std::string(pieces[i].substr(1))) / 100.0;
    } else {
      parts.push_back(pieces[i]);
    }
  }
  addParts(0, parts, std::move(ending), {});
}

void Grammar::addParts(int node, std::span<const std::string_view> parts, RuleNode::Ending ending,
                       const std::vector<int>& passed) {
  if (parts.empty()) {
    rules_.emplace_back(ending.symbol, passed);
    nodes_[node].endings.push_back(std::move(ending));
    return;
  }
  std::string_view part = parts[0];
  if (part.ends_with('?')) {
    part.remove_suffix(1);
    addParts(node, parts.subspan(1), ending, passed);
  }
  const bool isArgument = part.size() > 2 && part[part.size() - 2] == '.';
  ending.roles.push_back(isArgument ? part.back() - '1' : -1);
  part.remove_suffix(isArgument ? 2 : 0);
  for (const std::string_view name : partsOf(part)) {
    std::vector<int> longer = passed;
    longer.push_back(symbolNamed(name));
    addParts(childOf(node, longer.back()), parts.subspan(1), ending, longer);
  }
}

int Grammar::childOf(int node, int symbol) {
  const auto found = std::ranges::find(nodes_[node].next, symbol, &std::pair<int, int>::first);
  if (found != nodes_[node].next.end()) {
    return found->second;
  }
  nodes_.emplace_back();
  return nodes_[node].next.emplace_back(symbol, nodes_.size() - 1).second;
}

const std::vector<FunctionWord>& Grammar::wordsStartingWith(const std::string& unit) const {
  static const std::vector<FunctionWord> kNone;
  const auto found = words_.find(unit);
  return found == words_.end() ? kNone : found->second;
}

const Sense* Grammar::verb(const std::string& stem) const {
  const auto found = verbs_.find(stem);
  return found == verbs_.end() ? nullptr : &found->second;
}

const Grammar& grammarOf(const Language& language) {
  static std::map<const Language*, Grammar> grammars;
  return grammars.try_emplace(&language, language).first->second;
}

}  // namespace coa::reader
