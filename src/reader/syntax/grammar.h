#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "reader/meaning/phrase.h"

// A language's words and rules, ready for the parser.
namespace coa::reader {

// The symbols that the reader itself gives to words. A language's own follow them.
namespace symbol {
enum : std::uint8_t {
  Question,  // The two that a whole question may be.
  FollowUp,
  Skip,
  Thing,
  Field,
  Value,
  Facet,
  Via,      // A verb that names a table or a link,
  NounVia,  // or a noun that could be used so.
  Verb,
  Num,
  Period,
  Text,
  Person,   // What "who" may stand for.
  Earlier,  // "them", of the question before.
  Chosen,   // "this one", of the selection.
  Again,    // "that country", of one that the question has named.
  Who,      // These three are the words for Person, Earlier and Chosen.
  Them,
  ThisOne,
};
}  // namespace symbol

inline constexpr std::size_t kEdge = 255;  // As a symbol, the start or the end of the question.
using Symbols = std::bitset<kEdge + 1>;

// Rules that start alike share their nodes.
struct RuleNode {
  struct Ending {
    int symbol = 0;
    Action action = nullptr;  // Null passes the first argument on.
    bool readsNegation = false;
    double cost = 0;
    std::uint32_t traits = 0;
    std::vector<int> roles;  // Of each part: which argument it is, or -1.
  };

  std::vector<std::pair<int, int>> next;  // A symbol, and the node after it.
  std::vector<Ending> endings;
};

struct FunctionWord {
  std::vector<std::string> units;
  int symbol = 0;
  Sense sense;
  double cost = 0;
};

class Grammar {
 public:
  explicit Grammar(const Language& language);

  const Language& language() const { return language_; }
  int symbols() const { return static_cast<int>(symbols_.size()); }
  const RuleNode& node(int id) const { return nodes_[id]; }
  // -1 for a symbol that the language lacks.
  int find(const std::string& name) const { return symbols_.contains(name) ? symbols_.at(name) : -1; }
  // The node after a rule's first symbol, or -1.
  int nodeAfter(int first) const { return starts_[first]; }
  // The symbols of the words that may come just before a phrase, and of the phrases that may come just after it.
  const Symbols& before(int symbol) const { return before_[symbol]; }
  const Symbols& after(int symbol) const { return after_[symbol]; }
  const std::vector<FunctionWord>& wordsStartingWith(const std::string& unit) const;
  const std::unordered_map<std::string, std::vector<FunctionWord>>& words() const { return words_; }
  // Null unless it is the stem of a verb.
  const Sense* verb(const std::string& stem) const;

 private:
  int symbolNamed(std::string_view name);
  void addWords(int symbol, std::string_view phrases, const Sense& sense, double cost);
  void addRule(std::string_view line);
  void addParts(int node, std::span<const std::string_view> parts, RuleNode::Ending ending,
                const std::vector<int>& passed);
  void findNeighbours();
  int childOf(int node, int symbol);

  const Language& language_;
  std::unordered_map<std::string, int> symbols_;
  std::vector<RuleNode> nodes_;
  std::vector<int> starts_;
  std::vector<std::pair<int, std::vector<int>>> rules_;  // Only while it is built.
  std::vector<Symbols> before_;
  std::vector<Symbols> after_;
  std::unordered_map<std::string, std::vector<FunctionWord>> words_;
  std::unordered_map<std::string, Sense> verbs_;
};

const Grammar& grammarOf(const Language& language);

}  // namespace coa::reader
