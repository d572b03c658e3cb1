#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "metric/interchange/element.h"

// What the kinds of declaration share. A wrong value throws a Fault.
namespace coa::act {

using Json = nlohmann::json;
using metric::interchange::Element;
using metric::interchange::Fault;

Fault invalid(const Element& element, std::string message, std::string hint = "");

// Letters of any script, digits, "_" and the given marks.
std::string nameIn(const Element& element, std::string_view marks);
std::string checkedName(std::string name, const Element& place, std::string_view marks);
double numberIn(const Element& element, double least, double most);
int wholeNumberIn(const Element& element, int fallback, int least, int most);
Json textOrNull(const Element& element);
// A string, number or boolean, as YAML reads it.
Json scalarIn(const Element& element);
std::vector<Element> itemsOf(const Element& list);
std::vector<Element> membersOf(const Element& mapping);
Json wordsIn(const Element& list);

// Builds one declaration. It goes on after a fault, so that one load reports them all.
class Fields {
 public:
  explicit Fields(std::vector<Fault>& faults) : faults_(faults) {}

  template <class Work>
  void attempt(Work work) {
    try {
      work();
    } catch (const Fault& fault) {
      faults_.push_back(fault);
    }
  }

  template <class Read>
  void set(const std::string& key, Read read) {
    attempt([&] { declaration[key] = read(); });
  }

  // A misspelt guard must not be passed over, so any other key is a fault.
  void allowKeys(const Element& mapping, const std::vector<std::string>& known);
  // For the checks against the catalog, which come later.
  Element located(const std::string& label, const Element& element);

  Json declaration = Json::object();
  Json places = Json::object();

 private:
  std::vector<Fault>& faults_;
};

}  // namespace coa::act
