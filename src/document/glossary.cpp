#include "document/glossary.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "base/cancellation.h"
#include "document/block.h"
#include "document/glossary_lines.h"
#include "document/labels.h"
#include "document/terms.h"
#include "text/names.h"
#include "text/split.h"
#include "text/trim.h"

namespace coa::document {
namespace {

using nlohmann::json;

struct Defined {
  const json* table = nullptr;
  const json* column = nullptr;  // Null for the table itself.

  auto operator<=>(const Defined&) const = default;
};

std::string nameKey(std::string_view name) {
  return labelKey(text::joinWords(text::splitName(name.substr(0, name.size() <= 300 ? 300 : 0)), " "));
}

// The tables and columns by all that they may be called.
class DefinedNames {
 public:
  explicit DefinedNames(const json& tables) {
    for (const json& table : tables) {
      std::set<std::string> tableKeys = keysOf(table);
      tableKeys.insert(nameKey(table.at("schema").get<std::string>() + " " + table.at("name").get<std::string>()));
      for (const std::string& key : tableKeys) {
        tables_[key].insert({&table});
      }
      for (const json& column : table.at("columns")) {
        base::checkpoint();
        for (const std::string& key : keysOf(column)) {
          columns_[key].insert({&table, &column});
          for (const std::string& tableKey : tableKeys) {
            qualified_[nameKey(tableKey + " " + key)].insert({&table, &column});
          }
        }
      }
    }
  }

  // Nothing for a name that could mean several.
  std::optional<Defined> find(std::string_view name, const json* within) const {
    const std::size_t dot = name.rfind('.');
    const std::string key = nameKey(name);
    if (dot != std::string_view::npos && dot + 1 < name.size()) {
      if (const auto table = only(tables_, nameKey(name.substr(0, dot)), nullptr)) {
        return only(columns_, nameKey(name.substr(dot + 1)), table->table);
      }
    }
    if (const auto column = within != nullptr ? only(columns_, key, within) : std::nullopt) {
      return column;
    }
    return only(tables_.contains(key) ? tables_ : columns_.contains(key) ? columns_ : qualified_, key, nullptr);
  }

  // A heading may number itself, and say what kind of thing it names.
  std::optional<Defined> findInHeading(std::string_view heading, const json* within) const {
    heading = text::withoutLeading(heading, "0123456789. ");
    if (const auto defined = find(heading, within)) {
      return defined;
    }
    static const std::set<std::string> kKinds = {"the",   "table",  "column", "field", "code",
                                                 "codes", "values", "테이블", "컬럼",  "코드"};
    const std::string_view name = heading.substr(0, heading.find(" ("));
    std::string rest;
    for (const Word& word : wordsOf(name)) {
      rest += kKinds.contains(word.key) ? "" : std::string(name.substr(word.begin, word.end - word.begin)) + " ";
    }
    return rest.empty() ? std::nullopt : find(rest.substr(0, rest.size() - 1), within);
  }

 private:
  using Index = std::map<std::string, std::set<Defined>>;

  static std::set<std::string> keysOf(const json& named) {
    std::set<std::string> keys = {nameKey(named.at("name").get<std::string>())};
    for (const json& word : named.at("words")) {
      keys.insert(nameKey(word.get<std::string>()));
    }
    return keys;
  }

  static std::optional<Defined> only(const Index& index, const std::string& key, const json* within) {
    std::vector<Defined> found;
    if (const auto entry = index.find(key); entry != index.end()) {
      std::ranges::copy_if(entry->second, std::back_inserter(found),
                           [&](Defined each) { return within == nullptr || each.table == within; });
    }
    return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
  }

  Index tables_;
  Index columns_;
  Index qualified_;  // As in "lot status".
};

// The code as the column spells it. Where the column does not list its codes, any short word may be one.
std::optional<std::string> codeOf(Defined defined, const std::string& written) {
  if (defined.column == nullptr) {
    return std::nullopt;
  }
  const json& codes = defined.column->at("codes");
  for (const json& code : codes) {
    if (folded(code.get<std::string>()) == folded(written)) {
      return code.get<std::string>();
    }
  }
  return codes.empty() && written.size() <= 30 && written.find(' ') == std::string::npos ? std::optional(written)
                                                                                         : std::nullopt;
}

// A chunk may end within a line, so each is given the whole of the lines that begin in it, and the blank ones before
// them.
struct Passage {
  const json* chunk = nullptr;
  std::string_view lines;
};

std::vector<Passage> passagesOf(std::string_view text, const json& chunks) {
  std::vector<Passage> passages;
  std::size_t chunkEnd = 0;
  std::size_t unread = 0;
  for (const json& chunk : chunks) {
    chunkEnd = std::min(text.find_first_not_of(text::kBlanks, chunkEnd), text.size()) +
               chunk.at("text").get_ref<const std::string&>().size();
    if (unread < std::min(chunkEnd, text.size())) {
      const std::size_t lineEnd = std::min(text.find('\n', chunkEnd), text.size());
      passages.push_back({&chunk, text.substr(unread, lineEnd - unread)});
      unread = lineEnd + 1;
    }
  }
  return passages;
}

// With single blanks, since a run of them would make the patterns of entries backtrack for long.
std::vector<std::string> linesOf(std::string_view text) {
  base::checkpoint();
  std::vector<std::string> lines(1);
  for (const char c : text) {
    std::string& line = lines.back();
    if (c == '\n') {
      lines.emplace_back();
    } else if ((c != ' ' && c != '\t') || (!line.empty() && line.back() != ' ' && line.back() != '\t')) {
      line += c;
    }
  }
  return lines;
}

// Most documents define nothing, and should not pay for the names of a large catalog.
bool mayDefine(const Passage& passage) {
  const auto isEntry = [](const std::string& line) {
    if (isTableRow(line)) {
      return EntryTable::headedBy(line).has_value();
    }
    const std::optional<Entry> entry = line.find('.') < 100 ? entryInLine(line) : std::nullopt;
    return entry && entry->term.find('.') != std::string::npos;
  };
  return soundsLikeGlossary(passage.chunk->at("heading")) || std::ranges::any_of(linesOf(passage.lines), isEntry);
}

class GlossaryReader {
 public:
  GlossaryReader(const json& tables, bool isGlossary) : names_(tables), isGlossary_(isGlossary) {}

  void read(const Passage& passage) {
    const json& chunk = *passage.chunk;
    chunk_ = chunk.at("id");
    passage_ = open_ ? passage_ : chunk_;
    if (const std::string heading = chunk.at("heading"); heading != heading_) {
      endEntry();
      enterSection(heading);
    }
    const bool turnsPage = std::exchange(page_, chunk.at("page")) != chunk.at("page");
    const bool isInSentence = open_ && !endsSentence(text::withoutTrailing(open_->description, " )\"'"));
    for (const std::string& line :
         linesOf(turnsPage && isInSentence ? text::withoutLeading(passage.lines) : passage.lines)) {
      readLine(line);
    }
  }

  json result() && {
    endEntry();
    json list = json::array();
    for (auto& [key, definition] : found_) {
      list.push_back(std::move(definition));
    }
    return list;
  }

 private:
  void enterSection(const std::string& path) {
    heading_ = path;
    headings_.clear();
    table_ = nullptr;
    rows_.reset();
    subjectWasDefined_ = false;
    for (const std::string_view heading : text::split(path, " > ")) {
      headings_.emplace(heading);
      subject_ = names_.findInHeading(heading, table_);
      table_ = subject_ ? subject_->table : table_;
    }
    awaitsDescription_ = subject_.has_value();
  }

  bool inGlossary() const { return isGlossary_ || soundsLikeGlossary(heading_); }

  void readLine(const std::string& line) {
    if (line.empty() || headings_.contains(line)) {
      endEntry();
    } else if (isTableRow(line)) {
      endEntry();
      awaitsDescription_ = false;
      readRow(line);
    } else {
      rows_.reset();
      readProse(line);
    }
  }

  void readRow(const std::string& row) {
    if (const auto headed = EntryTable::headedBy(row); headed && (!rows_ || row == header_)) {
      rows_ = headed;
      header_ = row;
      return;
    }
    if (!rows_ || row.find_first_not_of("|-: ") == std::string::npos) {
      return;
    }
    Entry entry = rows_->entryIn(row);
    const std::string name =
        entry.table.empty() || entry.term.empty() ? entry.table + entry.term : entry.table + '.' + entry.term;
    if (const auto defined = !name.empty()          ? names_.find(name, table_)
                             : !entry.codes.empty() ? subject_
                                                    : std::nullopt) {
      record(*defined, std::move(entry));
    }
  }

  void readProse(const std::string& line) {
    std::optional<Entry> entry = entryInLine(line);
    const auto defined = entry ? names_.find(entry->term, table_) : std::nullopt;
    const bool mayAddToSubject = entry && subject_ && (inGlossary() || subjectWasDefined_);
    if (mayAddToSubject && isSynonymsLabel(entry->term)) {
      endEntry();
      record(*subject_, {.synonyms = listedWords(entry->description)});
    } else if (mayAddToSubject && !defined && looksLikeCode(entry->term)) {
      endEntry();
      Entry codes{.description = line};
      takeApartDescription(codes);
      record(*subject_, {.codes = codes.codes.empty() ? decltype(codes.codes){{entry->term, entry->description}}
                                                      : std::move(codes.codes)});
    } else if (defined && (inGlossary() || entry->term.find('.') != std::string::npos)) {
      endEntry();
      open_ = std::move(entry);
      subject_ = defined;
      subjectWasDefined_ = true;
    } else if (awaitsDescription_ && inGlossary()) {
      open_ = Entry{.description = line};
    } else if (entry) {
      // What follows belongs to a term that the tables do not have.
      endEntry();
      subject_ = entry->description.find('=') == std::string::npos ? std::nullopt : subject_;
      if (Entry listed{.description = line}; subject_ && inGlossary()) {
        takeApartDescription(listed);
        record(*subject_, {.codes = std::move(listed.codes)});
      }
    } else if (open_) {
      open_->description += ' ' + line;
    }
    awaitsDescription_ = false;
  }

  bool looksLikeCode(const std::string& term) const {
    return codeOf(*subject_, term) &&
           (!subject_->column->at("codes").empty() ||
            (term.size() <= 4 && term.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") == std::string::npos));
  }

  void endEntry() {
    if (open_) {
      record(*subject_, *std::exchange(open_, std::nullopt));
    }
    passage_ = chunk_;
  }

  void record(Defined defined, Entry entry) {
    takeApartDescription(entry);
    if (!entry.description.empty()) {
      json& description = valueOf(defined, "description");
      description = description.is_null() ? json(entry.description) : description;
    }
    for (const std::string& synonym : entry.synonyms) {
      if (json& synonyms = valueOf(defined, "synonyms"); std::count(synonyms.begin(), synonyms.end(), synonym) == 0) {
        synonyms.push_back(synonym);
      }
    }
    for (const auto& [written, meaning] : entry.codes) {
      const std::vector<std::string> words = listedWords(meaning.substr(0, meaning.find(". ")));
      if (const std::optional<std::string> code = codeOf(defined, written); code && !words.empty()) {
        valueOf(defined, "meanings")[*code] = words;
      }
    }
  }

  json& valueOf(Defined defined, const char* kind) {
    const json column = defined.column != nullptr ? defined.column->at("name") : json();
    const json definition = {
        {"table", defined.table->at("id")}, {"column", column}, {"kind", kind}, {"passage", passage_}};
    return found_.try_emplace(json{definition.at("table"), column, kind}, definition).first->second["value"];
  }

  DefinedNames names_;
  bool isGlossary_;
  std::map<json, json> found_;

  json chunk_;
  json page_;
  json passage_;  // The chunk in which the entry began.
  std::string heading_;
  std::set<std::string> headings_;
  const json* table_ = nullptr;     // The one that the headings name.
  std::optional<Defined> subject_;  // What the last heading or entry named, which codes and synonyms go on about.
  bool subjectWasDefined_ = false;
  bool awaitsDescription_ = false;
  std::optional<Entry> open_;  // The subject's, while more lines may continue it.
  std::optional<EntryTable> rows_;
  std::string header_;
};

}  // namespace

bool soundsLikeGlossary(const std::string& title) {
  const std::string key = folded(title);
  return std::ranges::any_of(std::array{"glossar", "dictionar", "definitions", "terminology", "vocabulary", "codebook",
                                        "code list", "용어", "데이터 사전", "데이터사전", "정의서", "명세", "코드표"},
                             [&](const char* word) { return key.find(word) != std::string::npos; });
}

json definitionsIn(std::string_view text, const json& chunks, const json& tables, bool isGlossary) {
  const std::vector<Passage> passages = passagesOf(text, chunks);
  if (!isGlossary && std::ranges::none_of(passages, mayDefine)) {
    return json::array();
  }
  GlossaryReader reader(tables, isGlossary);
  for (const Passage& passage : passages) {
    reader.read(passage);
  }
  return std::move(reader).result();
}

}  // namespace coa::document
