#include "reader/catalog/identifiers.h"

#include <algorithm>

#include "base/cancellation.h"
#include "text/names.h"
#include "text/unicode.h"

namespace coa::reader {
namespace {

// Cuts a run of letters into the fewest known words. One unknown piece is allowed before "id" or "name".
class WordCutter {
 public:
  void learn(const Words& words) {
    for (const std::string& word : words) {
      if (word.size() > 2) {
        learnt_.insert(word);
      }
    }
  }

  Words spellOut(const Words& words) const {
    Words out;
    for (const std::string& word : words) {
      for (const std::string& piece : cut(word)) {
        const auto full = lore().abbreviations.find(piece);
        const Words written = full == lore().abbreviations.end() ? Words{piece} : full->second;
        out.insert(out.end(), written.begin(), written.end());
      }
    }
    return out;
  }

  static bool isCommon(const std::string& word) {
    return lore().dictionary.contains(word) || lore().abbreviations.contains(word);
  }

 private:
  static constexpr std::size_t kLongest = 40;

  Words cut(const std::string& word) const {
    if (isCommon(word) || lore().units.contains(word) || word.size() > kLongest || !text::isAscii(word)) {
      return {word};
    }
    std::vector<std::optional<Words>> best(word.size() + 1);
    best[0].emplace();
    for (std::size_t end = 2; end <= word.size(); ++end) {
      for (std::size_t start = 0; start + 2 <= end; ++start) {
        if (!best[start] || (best[end] && best[end]->size() <= best[start]->size() + 1)) {
          continue;
        }
        const std::string piece = text::singular(word.substr(start, end - start));
        if (end - start < word.size() && isPiece(piece, start == 0 ? nullptr : &best[start]->back())) {
          best[end] = best[start];
          best[end]->push_back(piece);
        }
      }
    }
    return best.back() ? *best.back() : cutEnding(word);
  }

  // "age" ends too many words, such as "mileage", to be cut off any but a table's name.
  bool isPiece(const std::string& piece, const std::string* before) const {
    if (piece == "age" && before != nullptr) {
      return learnt_.contains(*before) && !isCommon(*before);
    }
    if (piece.size() == 2) {
      return before == nullptr ? lore().flags.contains(piece) : piece != "in" && piece != "or" && isCommon(piece);
    }
    return isCommon(piece) || learnt_.contains(piece);
  }

  static Words cutEnding(const std::string& word) {
    for (const WordSet* endings : {&lore().identifiers, &lore().names}) {
      for (std::size_t start = 1; start + 2 <= word.size(); ++start) {
        if (endings->contains(word.substr(start))) {
          return {word.substr(0, start), word.substr(start)};
        }
      }
    }
    constexpr std::size_t kShortestRest = 5;
    for (std::size_t at = 2; at + 2 < word.size(); ++at) {
      const std::string start = word.substr(0, at);
      const std::string end = text::singular(word.substr(at));
      if ((lore().starts.contains(start) && end.size() >= kShortestRest) ||
          (lore().ends.contains(end) && at >= kShortestRest)) {
        return {start, end};
      }
    }
    return {word};
  }

  WordSet learnt_;
};

// The letters that all the names start with and that mean nothing, as "tbl" does: the shortest such start after which
// the most names are made of common words.
std::size_t noisePrefix(const std::vector<Words*>& names, const WordCutter& cutter) {
  constexpr std::size_t kFewestNames = 3;
  if (names.size() < kFewestNames || names[0]->empty()) {
    return 0;
  }
  std::string_view shared = names[0]->front();
  for (const Words* name : names) {
    const std::string_view first = name->empty() ? std::string_view() : name->front();
    shared = shared.substr(0, std::ranges::mismatch(shared, first).in1 - shared.begin());
    shared.remove_suffix(name->size() == 1 && shared.size() == first.size() && !shared.empty() ? 1 : 0);
  }
  std::size_t best = 0;
  std::size_t most = 0;
  for (std::size_t length = 0; !shared.empty() && text::isAscii(shared) && length <= shared.size(); ++length) {
    const std::size_t clear = std::ranges::count_if(names, [&](const Words* name) {
      const std::string rest = name->front().substr(length);
      const Words words = cutter.spellOut({rest});
      return rest.empty() ||
             std::ranges::all_of(words, [&](const std::string& word) { return WordCutter::isCommon(word); });
    });
    if (clear > most) {
      most = clear;
      best = length;
    }
  }
  return 2 * most > names.size() ? best : 0;
}

void spellOutAll(const std::vector<Words*>& names, const WordCutter& cutter) {
  const std::size_t noise = noisePrefix(names, cutter);
  for (Words* name : names) {
    base::checkpoint();
    if (noise > 0 && name->front().erase(0, noise).empty()) {
      name->erase(name->begin());
    }
    *name = cutter.spellOut(*name);
  }
}

// Where only some labels were spelled out, the others still have the start that all the columns share.
void spellOutLeftovers(Model& model, const Table& table, const WordCutter& cutter) {
  std::vector<Words> written;
  std::vector<Words*> names;
  std::ranges::transform(table.columns, std::back_inserter(written),
                         [&](int id) { return wordsOf(model.columns[id].name); });
  const std::vector<Words> before = written;
  std::ranges::transform(written, std::back_inserter(names), [](Words& words) { return &words; });
  spellOutAll(names, cutter);
  for (std::size_t i = 0; i < written.size(); ++i) {
    if (Column& column = model.columns[table.columns[i]];
        before[i].size() == 1 && wordsOf(column.label) == before[i] && !written[i].empty()) {
      column.words = written[i];
      column.label = text::joinWords(written[i], " ");
    }
  }
}

// A label spells out each short word alone, and may take "doc" among doctors for "document".
void mendLabel(Column& column, const Table& table) {
  const Words written = wordsOf(column.name);
  if (written.size() < 2 || column.words.size() < 2) {
    return;
  }
  const auto full =
      std::ranges::find_if(table.words, [&](const std::string& own) { return own.starts_with(written[0]); });
  const Words before = column.words;
  if (full != table.words.end() && !lore().dictionary.contains(written[0]) && column.words[0] != written[0] &&
      column.words[0].starts_with(written[0])) {
    column.words[0] = *full;
  }
  if (const auto pair = lore().abbreviations.find(written[written.size() - 2] + written.back());
      pair != lore().abbreviations.end() && pair->second.size() == 2) {
    std::ranges::copy(pair->second, column.words.end() - 2);
  }
  column.label = column.words == before ? column.label : text::joinWords(column.words, " ");
}

}  // namespace

bool isWordOfTable(const std::string& word, const Table& table) {
  return std::ranges::any_of(table.words, [&](const std::string& own) {
    return own.starts_with(word) && (own == word || !lore().dictionary.contains(word));
  });
}

void spellOutNames(Model& model) {
  WordCutter cutter;
  std::vector<Words*> names;
  for (Table& table : model.tables) {
    table.words = wordsOf(table.label);
    names.push_back(&table.words);
    cutter.learn(table.words);
  }
  spellOutAll(names, cutter);
  for (const Table& table : model.tables) {
    cutter.learn(table.words);
  }
  for (const Table& table : model.tables) {
    names.clear();
    for (const int id : table.columns) {
      model.columns[id].words = wordsOf(model.columns[id].label);
      names.push_back(&model.columns[id].words);
    }
    spellOutAll(names, cutter);
    spellOutLeftovers(model, table, cutter);
    for (Words* name : names) {
      // "stu id" among students is "student id".
      const auto full = std::ranges::find_if(table.words, [&](const std::string& own) {
        return name->size() > 1 && own.starts_with(name->front()) && !lore().dictionary.contains(name->front());
      });
      if (full != table.words.end()) {
        name->front() = *full;
      }
    }
    std::ranges::for_each(table.columns, [&](int id) { mendLabel(model.columns[id], table); });
  }
}

}  // namespace coa::reader
