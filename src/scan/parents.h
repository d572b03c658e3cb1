#pragma once

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "scan/stems.h"
#include "scan/survey.h"

namespace coa::scan {

// A key that other rows may refer to.
struct Parent {
  std::size_t table = 0;
  std::size_t key = 0;
  std::size_t lead = 0;  // The column that stands for it. In (tenant_id, order_id) that is the second.
  Ownership ownership = Ownership::None;
};

// How a column's name points to a parent, weakest first.
enum class NameMatch : std::uint8_t {
  None,
  Loose,    // ship_via and shippers
  Role,     // manager_id and employees; parent_id and its own table
  Part,     // channel and tv_channels
  Ending,   // billing_address_id and addresses
  SameKey,  // stuid and students.stuid
  Exact,    // customer_id and customers
};

struct Candidate {
  const Parent* parent = nullptr;
  NameMatch match = NameMatch::None;
};

// Finds a bounded number of parents for a column, so that discovery stays linear in the number of tables.
class ParentIndex {
 public:
  explicit ParentIndex(const Survey& survey);

  // Each parent once, with its best match, and only those of a type that compares.
  std::vector<Candidate> byName(std::size_t table, std::size_t column) const;
  // Keys of one column that may hold its values.
  std::vector<Candidate> byValue(std::size_t table, std::size_t column) const;

 private:
  using Bucket = std::vector<const Parent*>;

  struct Search {
    const Table& table;
    const Words& stem;
    bool isIdentifier = false;
    bool isCommon = false;  // As a status or a name is, of which each table has its own.
    std::vector<Candidate> found;
  };

  // Returns how many it added.
  std::size_t add(Search& search, char shelf, const std::string& name, NameMatch match) const;
  // For a name that is no table's.
  void addLookalikes(Search& search) const;
  void addNames(const Parent& parent);
  void addValues(const Parent& parent);
  void file(char shelf, const std::string& name, const Parent& parent);
  // Those of the schema if it has any. None if there are too many to tell apart.
  const Bucket& find(char shelf, const std::string& name, const std::string& schema) const;
  Bucket withNearestRange(const Profile& profile) const;
  Bucket withSharedValues(const Profile& profile) const;
  void keepComparable(std::vector<Candidate>& candidates, std::size_t table, std::size_t column) const;
  const Column& leadOf(const Parent& parent) const { return survey_.tables[parent.table].columns[parent.lead]; }

  const Survey& survey_;
  std::vector<Parent> parents_;
  std::unordered_map<std::string, Bucket> shelves_;
  std::vector<std::pair<double, const Parent*>> byHighest_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> byHash_;  // With a place in parents_.
};

bool areComparable(const Column& left, const Column& right);

}  // namespace coa::scan
