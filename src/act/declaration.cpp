#include "act/declaration.h"

#include <set>

#include "act/action_type.h"
#include "act/limits.h"
#include "base/cancellation.h"

namespace coa::act {
namespace {

void readObjectType(const Element& type, Fields& fields) {
  fields.allowKeys(type, {"name", "version", "description", "class", "includes"});
  fields.set("name", [&] { return nameIn(fields.located("name", type["name"]), "-"); });
  fields.set("class", [&] { return textOrNull(fields.located("class", type["class"])); });
  fields.set("includes", [&] { return wordsIn(fields.located("includes", type["includes"])); });
  if (type["class"] && type["includes"]) {
    throw invalid(type["includes"], "a type that binds to a class cannot include others");
  }
}

void readLinkType(const Element& type, Fields& fields) {
  fields.allowKeys(type, {"name", "version", "description", "from", "to", "cardinality", "property"});
  fields.set("name", [&] { return nameIn(fields.located("name", type["name"]), "-"); });
  for (const char* end : {"from", "to"}) {
    fields.set(end, [&] { return fields.located(end, type[end]).text(); });
  }
  fields.set("cardinality", [&] {
    return fields.located("cardinality", type["cardinality"])
        .choice({"one_to_one", "one_to_many", "many_to_one", "many_to_many"});
  });
  fields.set("property", [&] { return textOrNull(fields.located("property", type["property"])); });
}

bool holdsLists(const Element& document) {
  return document["object_types"] || document["link_types"] || document["actions"];
}

// The YAML reader starts a new document at a repeated key, for files that were joined. In one action that is a slip.
void refuseRepeatedKey(const metric::interchange::YamlValue& earlier, const metric::interchange::YamlValue& later) {
  const Element first(&earlier, {});
  const Element second(&later, {});
  if (!first.isMapping() || !second.isMapping() || later.children.empty() || holdsLists(second) || second["name"]) {
    return;
  }
  if (const std::string& key = later.children[0].key; first[key]) {
    throw base::Error(sqlstate::kSyntaxError,
                      "invalid YAML at line " + std::to_string(later.line) + ": key \"" + key + "\" appears twice")
        .withHint("Give it once, or give the next action a name.");
  }
}

std::vector<metric::interchange::YamlValue> yamlDocumentsOf(std::string_view text) {
  try {
    return metric::interchange::readYaml(text);
  } catch (base::Error& error) {
    if (error.sqlState() == sqlstate::kSyntaxError && error.hint().empty()) {
      throw std::move(error).withHint("A condition inside [ ] or { } needs single quotes around it.");
    }
    throw;
  }
}

class DocumentReader {
 public:
  void read(const Element& document) {
    Fields whole(faults_);
    whole.attempt([&] {
      if (!document.isMapping()) {
        throw invalid(document, "expected a mapping",
                      "Give one action, or lists under object_types, link_types and actions.");
      }
      if (!holdsLists(document)) {
        add("action", document, readActionType);
        return;
      }
      whole.allowKeys(document, {"object_types", "link_types", "actions"});
      addAll("object_type", document["object_types"], readObjectType);
      addAll("link_type", document["link_types"], readLinkType);
      addAll("action", document["actions"], readActionType);
    });
  }

  Json result() && {
    Json faults = Json::array();
    for (const Fault& fault : faults_) {
      faults.push_back({{"path", fault.place.path},
                        {"line", fault.place.line},
                        {"code", fault.error.sqlState()},
                        {"message", fault.error.message()},
                        {"hint", fault.error.hint()}});
    }
    return {{"items", std::move(items_)}, {"faults", std::move(faults)}, {"faulty_types", faultyTypes_}};
  }

 private:
  using Reader = void (*)(const Element&, Fields&);

  void addAll(const std::string& kind, const Element& list, Reader reader) {
    for (const Element& item : list.items()) {
      add(kind, item, reader);
    }
  }

  void add(const std::string& kind, const Element& item, Reader reader) {
    base::checkpoint();
    const std::size_t earlierFaults = faults_.size();
    if (earlierFaults >= limits::kDeclarationFaults) {
      return;
    }
    if (items_.size() >= limits::kDeclarationsInDocument) {
      throw base::Error(
          sqlstate::kProgramLimitExceeded,
          "the document has more than " + std::to_string(limits::kDeclarationsInDocument) + " declarations");
    }
    Fields fields(faults_);
    fields.attempt([&] {
      reader(item, fields);
      fields.set("version", [&] { return item["version"].optionalText().value_or("1"); });
      fields.set("description", [&] { return textOrNull(item["description"]); });
      const std::string name = fields.declaration.value("name", "");
      if (!name.empty() && !names_.emplace(kind == "action", name).second) {
        throw item["name"].fault(sqlstate::kDuplicateObject, "\"" + name + "\" is declared twice");
      }
    });
    if (faults_.size() == earlierFaults) {
      items_.push_back(
          {{"kind", kind}, {"declaration", std::move(fields.declaration)}, {"places", std::move(fields.places)}});
    } else if (kind != "action" && fields.declaration.contains("name")) {
      faultyTypes_.push_back(fields.declaration.at("name"));
    }
  }

  Json items_ = Json::array();
  std::vector<Fault> faults_;
  std::vector<std::string> faultyTypes_;
  std::set<std::pair<bool, std::string>> names_;  // Object and link types share the vocabulary.
};

}  // namespace

Json readDeclarations(std::string_view document) {
  if (document.size() > limits::kDeclarationBytes) {
    throw base::Error(sqlstate::kProgramLimitExceeded,
                      "the document is longer than " + std::to_string(limits::kDeclarationBytes) + " bytes");
  }
  const std::vector<metric::interchange::YamlValue> parts = yamlDocumentsOf(document);
  if (parts.empty()) {
    throw base::Error(sqlstate::kInvalidParameterValue, "the document is empty");
  }
  DocumentReader reader;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (i > 0) {
      refuseRepeatedKey(parts[i - 1], parts[i]);
    }
    reader.read(Element(&parts[i], {"", parts[i].line}));
  }
  return std::move(reader).result();
}

}  // namespace coa::act
