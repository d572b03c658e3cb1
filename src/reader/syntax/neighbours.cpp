#include "reader/syntax/neighbours.h"

#include <algorithm>
#include <limits>

namespace coa::reader {
namespace {

// A pronoun can be passed over only where the question has named what it stands for. "How many tickets do they have"
// names one thing and needs two.
void dropLoosePronouns(std::vector<Leaf>& leaves) {
  const auto endOfFirstName = [&](int from) {
    std::pair<int, int> first(std::numeric_limits<int>::max(), -std::numeric_limits<int>::max());
    for (const Leaf& leaf : leaves) {
      if ((leaf.meaning.frame || leaf.symbol == symbol::Who) && leaf.begin >= from) {
        first = std::min(first, std::pair(leaf.begin, -leaf.end));
      }
    }
    return -first.second;
  };
  const int first = endOfFirstName(0);
  const int second = endOfFirstName(first);
  std::erase_if(leaves, [&](const Leaf& leaf) {
    return leaf.meaning.words.sense.has(Anaphoric) && leaf.begin < (leaf.symbol == symbol::Skip ? first : second);
  });
}

// "Refund order 12" and "Create a ticket" name no refund and no time of creation.
void dropCommand(const Question& question, std::vector<Leaf>& leaves) {
  const int polite = grammarOf(*question.language).find("Polite");
  int at = 0;
  for (bool moved = true; std::exchange(moved, false);) {
    for (const Leaf& leaf : leaves) {
      if (leaf.begin == at &&
          (leaf.symbol == polite || (leaf.symbol == symbol::Skip && !leaf.meaning.words.sense.has(Opens)))) {
        at = leaf.end;
        moved = true;
      }
    }
  }
  if (at == question.size() || !lore().commands.contains(question.tokens[at].folded)) {
    return;
  }
  const bool hasObject = std::ranges::any_of(leaves, [&](const Leaf& leaf) {
    const bool isNamed =
        leaf.evidence == Evidence::StoredValue || (leaf.symbol == symbol::Thing && !leaf.meaning.frame->isPlural);
    return leaf.begin == at + 1 &&
           (isNamed || (leaf.meaning.words.sense.has(Opens) && !question.tokens[at + 1].isSymbol));
  });
  const bool hasNumber = std::ranges::any_of(leaves, [&](const Leaf& leaf) {
    return leaf.begin == at + 2 && (leaf.symbol == symbol::Num || leaf.evidence == Evidence::StoredValue);
  });
  const bool hasArticle = std::ranges::any_of(
      leaves, [&](const Leaf& leaf) { return leaf.begin == at + 1 && leaf.symbol == symbol::Skip; });
  std::erase_if(leaves, [&](const Leaf& leaf) {
    return leaf.begin == at && leaf.end == at + 1 && !leaf.target.empty() &&
           (leaf.evidence >= Evidence::Form || (hasObject && (hasArticle || hasNumber)));
  });
}

// Unless it is quoted or capitalised, the name of a table is no text to search for.
void dropNounsAsText(const Question& question, std::vector<Leaf>& leaves) {
  std::vector<bool> isNoun(question.size());
  for (const Leaf& leaf : leaves) {
    if (const Token& token = question.tokens[leaf.begin];
        leaf.symbol == symbol::Thing && leaf.evidence == Evidence::Name && token.quote < 0 && !token.isCapitalised) {
      isNoun[leaf.begin] = true;
    }
  }
  std::erase_if(leaves, [&](const Leaf& leaf) { return leaf.symbol == symbol::Text && isNoun[leaf.begin]; });
}

// "that country", after the question has spoken of a country.
void addEchoes(const Question& question, std::vector<Leaf>& leaves) {
  std::vector<Leaf> echoes;
  for (const Leaf& pointer : leaves) {
    for (const Leaf& noun : std::span(leaves).first(pointer.symbol == symbol::ThisOne ? leaves.size() : 0)) {
      if (noun.begin == pointer.end && (noun.symbol == symbol::Thing || noun.symbol == symbol::Field) &&
          std::ranges::count(std::span(question.tokens).first(pointer.begin), question.tokens[noun.end - 1].key,
                             &Token::key) > 0) {
        echoes.push_back({pointer.begin, noun.end, symbol::Again, {}, {0.1, 0.1}});
      }
    }
  }
  std::ranges::move(echoes, std::back_inserter(leaves));
}

// A verb that is also a stored category says more than that two things are linked.
void chargeVerbsThatAreValues(std::vector<Leaf>& leaves) {
  for (Leaf& verb : leaves) {
    const auto isRival = [&](const Leaf& value) {
      return value.evidence == Evidence::StoredValue && value.begin == verb.begin && value.end == verb.end &&
             value.price.cost < 0.4;
    };
    if (verb.evidence == Evidence::Verb && std::ranges::any_of(leaves, isRival)) {
      verb.price = {0.9, 0.4};
    }
  }
}

// Where a column is named "hours", they are that figure, unless they are so many hours.
void chargeGrainsThatAreFigures(std::vector<Leaf>& leaves) {
  for (Leaf& grain : leaves) {
    // Few ask about hours of the clock, so there part of a name will do.
    const double dearest = grain.meaning.words.sense.grain == Grain::Hour ? 0.5 : 0.1;
    const auto isRival = [&](const Leaf& field) {
      return field.symbol == symbol::Field && field.begin == grain.begin && field.end == grain.end &&
             field.meaning.frame->isPlural && field.price.cost < dearest;
    };
    const auto countsIt = [&](const Leaf& number) { return number.symbol == symbol::Num && number.end == grain.begin; };
    if (grain.meaning.words.sense.grain != Grain::None && std::ranges::any_of(leaves, isRival) &&
        std::ranges::none_of(leaves, countsIt)) {
      grain.price = grain.price + Price{0.8, 0.8};
    }
  }
}

}  // namespace

void weighByNeighbours(const Question& question, std::vector<Leaf>& leaves) {
  dropLoosePronouns(leaves);
  dropCommand(question, leaves);
  dropNounsAsText(question, leaves);
  addEchoes(question, leaves);
  chargeVerbsThatAreValues(leaves);
  chargeGrainsThatAreFigures(leaves);
}

}  // namespace coa::reader
