#include "metric/dimensions.h"

#include <algorithm>

#include "base/cancellation.h"
#include "metric/binder.h"
#include "metric/routes.h"
#include "metric/row_translator.h"
#include "metric/whole_select.h"
#include "schema/quoting.h"

namespace coa::metric {
namespace {

namespace rel = relational;

// Tries each spelling as a query would, from every table that the metric aggregates.
class DimensionFinder {
 public:
  DimensionFinder(const std::string& metric, Library& library, schema::Catalog& catalog)
      : context_(query_, library, catalog), binder_(context_, request_) {
    context_.needsParameters = false;
    for (const Measure* measure : binder_.measuresOf({binder_.bind(library.named(metric))})) {
      if (std::ranges::count(sources_, measure->source.get()) == 0) {
        sources_.push_back(measure->source.get());
      }
    }
  }

  std::vector<LegalDimension> all() {
    const Source::Join& root = sources_[0]->root();
    if (root.table == nullptr) {
      const schema::Table& table = *root.relation->as<rel::Scan>()->table;
      for (int i = 0; i < std::ssize(table.columns); ++i) {
        if (const std::string& name = table.columns[i].name; i != valueColumnOf(table)) {
          tryOut({.spelling = schema::quoteIdentifier(name), .column = name});
        }
      }
      return std::move(found_);
    }
    for (const ModelTable* table : reachableFrom(*root.table)) {
      ColumnNames columns;
      if (const schema::TablePtr live = context_.catalog.table(table->name)) {
        std::ranges::transform(live->columns, std::back_inserter(columns), &schema::Column::name);
      }
      std::erase_if(columns, [&](const std::string& column) { return !table->columns.contains(column); });
      std::ranges::transform(table->computed, std::back_inserter(columns),
                             [](const auto& entry) { return entry.first; });
      addColumns(*table, columns);
    }
    std::ranges::stable_sort(found_, {}, &LegalDimension::repeatsRows);
    return std::move(found_);
  }

 private:
  void addColumns(const ModelTable& table, const ColumnNames& columns) {
    const ModelTable& home = *sources_[0]->root().table;
    std::vector<Path> paths = context_.library.model().routes(home, table);
    for (const Path& path : std::vector(paths)) {
      for (const Step& step : table.steps) {
        // A parent in its own table, such as an employee's manager.
        if (!step.inverse && &step.to() == &table) {
          paths.emplace_back(path).push_back(step);
        }
      }
    }
    for (const Path& path : paths) {
      const std::string qualifiers = context_.scope().spell(home, path);
      for (const std::string& column : columns) {
        LegalDimension dimension{qualifiers + schema::quoteIdentifier(column), table.name, column};
        if (const auto computed = table.computed.find(column); computed != table.computed.end()) {
          dimension.description = computed->second.description.value_or("");
        } else if (const auto described = table.descriptions.find(column); described != table.descriptions.end()) {
          dimension.description = described->second;
        }
        // A column that each table has is named without one.
        const auto hasColumn = [&](const Source* source) {
          return source->root().table == nullptr || source->root().table->findColumn(column);
        };
        if (!tryOut(dimension) && path.empty() && std::ranges::all_of(sources_, hasColumn)) {
          dimension.spelling = schema::quoteIdentifier(column);
          tryOut(dimension);
        }
      }
    }
  }

  bool tryOut(LegalDimension dimension) {
    base::checkpoint();
    try {
      const sqltext::Node name = sqltext::parseExpression(dimension.spelling, "dimension");
      for (const Source* shared : sources_) {
        // A new context and source each time, so that trying many stays within the limits of one query.
        Context context(query_, context_.library, context_.catalog);
        const Source::Join& root = shared->root();
        Source source = root.table != nullptr ? Source(context, *root.table)
                                              : Source(context, root.relation->as<rel::Scan>()->table);
        const rel::ExprPtr value =
            RowTranslator(context, source, nullptr).dimension(context.term(name, context.scope()));
        dimension.type = value->type;
        dimension.isTime = isTime(value->type);
        dimension.repeatsRows |= source.readsChildren(value);
      }
    } catch (const base::Error&) {
      return false;
    }
    found_.push_back(std::move(dimension));
    return true;
  }

  Query query_;
  Request request_;
  Context context_;
  Binder binder_;
  std::vector<const Source*> sources_;
  std::vector<LegalDimension> found_;
};

}  // namespace

std::vector<LegalDimension> dimensionsOf(const std::string& metric, Library& library, schema::Catalog& catalog) {
  return DimensionFinder(metric, library, catalog).all();
}

}  // namespace coa::metric
