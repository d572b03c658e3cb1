// The second pass of enrichment: joins that names and descriptions suggest. The rows have the last word on each.

#include <algorithm>
#include <map>
#include <set>

#include "enrich/limits.h"
#include "enrich/passes.h"
#include "enrich/replies.h"
#include "llm/structured.h"

namespace coa::enrich {
namespace {

using llm::Json;
using TablesByName = std::map<std::string, const Json*>;

struct JoinRequest {
  TablesByName children;
  TablesByName parents;
  Json joins = Json::array();
  std::size_t invalid = 0;
};

Json childOutline(const Json& table) {
  Json outline = {{"table", table.at("table")}, {"description", table.value("description", "")}};
  outline["columns"] = Json::array();
  for (const Json& column : table.at("columns")) {
    if (outline["columns"].size() < kColumnsPerJoinTable) {
      outline["columns"].push_back(
          {{"name", column.at("name")}, {"type", column.at("type")}, {"description", column.value("description", "")}});
    }
  }
  outline["known_joins"] = table.value("joins", Json::array());
  return outline;
}

llm::ChatRequest chatRequestOf(const llm::Prompt& prompt, const JoinRequest& request) {
  Json data;
  Json childNames;
  Json parentNames;
  for (const auto& [name, table] : request.children) {
    data["tables"].push_back(childOutline(*table));
    childNames.push_back(name);
  }
  for (const auto& [name, table] : request.parents) {
    data["parents"].push_back({{"table", name}, {"keys", table->at("keys")}});
    parentNames.push_back(name);
  }
  const Json columns = llm::arraySchema(llm::stringSchema(63), 8);
  const Json join = llm::objectSchema({{"from_table", llm::choiceSchema(childNames)},
                                       {"from_columns", columns},
                                       {"to_table", llm::choiceSchema(parentNames)},
                                       {"to_columns", columns},
                                       {"reason", llm::stringSchema(kDescriptionLength)}});
  return llm::jsonRequest(prompt, data, llm::objectSchema({{"joins", llm::arraySchema(join, 4 * childNames.size())}}));
}

bool joinsKnownColumns(const Json& child, const Json& from, const Json& parent, const Json& to) {
  const auto isColumn = [&](const Json& name) {
    return std::ranges::any_of(child.at("columns"), [&](const Json& column) { return column.at("name") == name; });
  };
  const auto isThisKey = [&](const Json& key) { return std::ranges::is_permutation(key, to); };
  return from.size() == to.size() && std::ranges::any_of(parent.at("keys"), isThisKey) &&
         std::ranges::all_of(from, isColumn) && std::set<std::string>(from.begin(), from.end()).size() == from.size() &&
         !(child.at("id") == parent.at("id") && from == to);
}

void readJoins(JoinRequest& request, const Json& reply) {
  request.joins = Json::array();
  request.invalid = 0;
  for (const Json& join : llm::memberOf(reply, "joins", Json::value_t::array)) {
    const auto child = request.children.find(llm::memberOf(join, "from_table", Json::value_t::string));
    const auto parent = request.parents.find(llm::memberOf(join, "to_table", Json::value_t::string));
    const Json& from = llm::memberOf(join, "from_columns", Json::value_t::array);
    const Json& to = llm::memberOf(join, "to_columns", Json::value_t::array);
    if (child == request.children.end() || parent == request.parents.end() ||
        !joinsKnownColumns(*child->second, from, *parent->second, to)) {
      ++request.invalid;
      continue;
    }
    request.joins.push_back({{"from_table_id", child->second->at("id")},
                             {"from_columns", from},
                             {"to_table_id", parent->second->at("id")},
                             {"to_columns", to},
                             {"reason", textIn(join, "reason", kDescriptionLength)}});
  }
}

}  // namespace

Json proposeJoins(llm::Model& model, const llm::Prompt& prompt, const Json& tables, const Json& parents) {
  JoinRequest request;
  for (const Json& table : tables) {
    request.children.emplace(table.at("table"), &table);
  }
  for (const Json& table : parents) {
    request.parents.emplace(table.at("table"), &table);
  }
  if (!request.parents.empty()) {
    const auto read = [&](std::size_t /*index*/, const Json& reply) { readJoins(request, reply); };
    if (const auto errors = llm::askForObjects(model, {chatRequestOf(prompt, request)}, read); errors.front()) {
      return failureOf(*errors.front());
    }
  }
  return {{"joins", std::move(request.joins)}, {"invalid", request.invalid}};
}

}  // namespace coa::enrich
