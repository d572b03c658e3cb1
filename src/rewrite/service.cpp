#include "rewrite/service.h"

#include <algorithm>
#include <set>

#include "base/cancellation.h"
#include "base/limits.h"
#include "http/client.h"
#include "rdf/iri.h"
#include "rdf/percent_encoding.h"
#include "rewrite/inline_data.h"
#include "rewrite/nodes.h"
#include "sparql/remote_query.h"
#include "text/clip.h"

namespace coa::rewrite {
namespace {

constexpr std::size_t kShownReplyBytes = 300;

rdf::Term termInSlot(int slot, Constants& constants) {
  return {constants.kind(slot), constants.pin(slot), constants.datatype(slot), constants.language(slot)};
}

sparql::Substitutions parametersIn(const sparql::Service& service, Context& context) {
  const std::vector<std::string> written = sparql::variablesWrittenIn(service);
  sparql::Substitutions substitutions;
  for (const auto& [variable, term] : context.parameters) {
    const std::string name = context.columnName(variable);
    if (std::ranges::find(written, name) == written.end()) {
      continue;
    }
    const rdf::Term& value = substitutions[name] = termInSlot(term.forms[0].slot(), context.constants);
    // Here a string is read as an IRI where it meets one. What it meets at the endpoint is not known.
    if (term.forms[0].untyped && rdf::isAbsoluteIri(value.text) && value.text.find("://") != std::string::npos) {
      throw base::Error(sqlstate::kInvalidParameterValue,
                        "parameter \"" + name + "\" could be an IRI or a string inside SERVICE")
          .withHint(R"(Give it as {"type": "uri", "value": ...} or {"type": "literal", "value": ...}.)");
    }
  }
  return substitutions;
}

base::Error failedStatus(const http::Response& response) {
  const std::string shown(text::firstBytes(response.body, kShownReplyBytes));
  const bool isRedirect = response.status / 100 == 3;
  return base::Error(http::kBadReply, "the reply has HTTP status " + std::to_string(response.status))
      .withDetail(shown.empty() ? "" : "It says: " + shown)
      .withHint(isRedirect ? "Redirects are not followed. List and name the endpoint's final URL." : "");
}

base::Error asFailureOf(const std::string& url, const base::Error& error) {
  const bool isTooMuch = error.sqlState() == sqlstate::kProgramLimitExceeded;
  return base::Error(error.sqlState(), "SERVICE <" + url + "> failed: " + error.message())
      .withDetail(error.detail())
      .withHint(isTooMuch ? "The endpoint sees only the group inside SERVICE. Put constants and filters there."
                          : error.hint());
}

// A label means nothing outside its own reply.
void relabelBlankNodes(sparql::ResultRows& rows, std::size_t reply) {
  std::map<std::string, std::size_t> numbers;
  for (auto& row : rows) {
    for (std::optional<rdf::Term>& term : row) {
      if (term && term->kind == rdf::TermKind::Blank) {
        const std::size_t number = numbers.try_emplace(term->text, numbers.size()).first->second;
        term->text = "service" + std::to_string(reply) + "n" + std::to_string(number);
      }
    }
  }
}

// Each kind of term and each datatype of a variable takes a column in every row, and so does a language tag.
std::size_t countValues(const sparql::ResultRows& rows) {
  std::set<std::tuple<std::size_t, rdf::TermKind, std::string_view, bool>> columns;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (const std::optional<rdf::Term>& term = row[i]) {
        columns.emplace(i, term->kind, term->datatype, false);
        columns.emplace(i, term->kind, term->datatype, !term->language.empty());
      }
    }
  }
  return rows.size() * std::max<std::size_t>(columns.size(), 1);
}

// The compiler is told nothing of which values there are, or it would compare them pair by pair.
Term anonymousValue(const std::optional<rdf::Term>& term, Constants& constants) {
  base::checkpoint();
  if (!term) {
    return {};
  }
  Form form = materialized(fixedForm(*term, constants), constants);
  form.slots.clear();
  return certainTerm(std::move(form));
}

Branch replyAsTable(const sparql::ResultRows& rows, const std::vector<sparql::Variable>& variables, Context& context) {
  const auto termIn = [&](std::size_t row, std::size_t column) {
    return anonymousValue(rows[row][column], context.constants);
  };
  return tableOfTerms(variables, rows.size(), termIn, context);
}

}  // namespace

ServiceCalls::ServiceCalls(const Endpoints* endpoints, Context& context) : endpoints_(endpoints), context_(context) {
  for (const sparql::Node& endpoint : context.query.endpoints) {
    if (endpoints == nullptr) {
      throw base::Error(sqlstate::kFeatureNotSupported, "a query with SERVICE cannot be turned into lasting SQL")
          .withDetail("The endpoint is called anew each time the query runs.")
          .withHint("Run it with coa.sparql or coa.sparql_rows. An ordinary view can select from either.");
    }
    if (givenTerm(endpoint, context)) {
      urlsOf(endpoint, {});
    }
  }
}

Solutions ServiceCalls::translate(const sparql::Service& service, const Scope& scope) {
  Solutions solutions;
  for (const std::string& url : urlsOf(service.endpoint, scope)) {
    const sparql::ResultRows& rows = rowsFrom(url, service);
    if (rows.empty()) {
      continue;
    }
    values_ += countValues(rows);
    if (values_ > limits::kServiceValues) {
      throw asFailureOf(url, {sqlstate::kProgramLimitExceeded, "the replies to the query hold more than " +
                                                                   std::to_string(limits::kServiceValues) + " values"});
    }
    Solutions endpoint(1);
    if (!givenTerm(service.endpoint, context_)) {
      endpoint[0].terms[variableAt(service.endpoint)] = certainTerm(iriForm(url, context_.constants));
    }
    std::ranges::move(join(std::move(endpoint), {replyAsTable(rows, service.variables, context_)}, context_),
                      std::back_inserter(solutions));
  }
  return solutions;
}

// All of them are listed.
std::vector<std::string> ServiceCalls::urlsOf(const sparql::Node& endpoint, const Scope& scope) {
  std::vector<int> slots;
  if (const std::optional<Term> given = givenTerm(endpoint, context_)) {
    slots = given->forms[0].slots;
  } else {
    const auto wanted = scope.wanted.find(variableAt(endpoint));
    if (wanted == scope.wanted.end() ||
        std::ranges::any_of(wanted->second, [](const Outline& outline) { return outline.slots.empty(); })) {
      throw base::notSupported("SERVICE ?" + context_.columnName(variableAt(endpoint)) +
                               " with endpoints that come from data")
          .withHint("Give the variable its endpoints with VALUES, with BIND of an IRI, or as a parameter.");
    }
    for (const Outline& outline : wanted->second) {
      std::ranges::copy(outline.slots, std::back_inserter(slots));
    }
  }
  std::set<std::string> urls;
  for (const int slot : slots) {
    if (const auto [url, isNew] = urls.insert(context_.constants.pin(slot)); isNew) {
      timeoutIfListed(*url);
    }
  }
  return {urls.begin(), urls.end()};
}

std::chrono::milliseconds ServiceCalls::timeoutIfListed(const std::string& url) const {
  if (const std::optional<std::chrono::milliseconds> timeout = endpoints_->timeoutOf(url)) {
    return *timeout;
  }
  throw base::Error(sqlstate::kInsufficientPrivilege, "permission denied for endpoint <" + url + ">")
      .withDetail("SERVICE calls only the URLs in the view coa.endpoints, spelled exactly as they are there.")
      .withHint("A superuser can list it with coa.add_endpoint().");
}

const sparql::ResultRows& ServiceCalls::rowsFrom(const std::string& url, const sparql::Service& service) {
  const auto [entry, isNew] = replies_.try_emplace({&service, url});
  if (!isNew) {
    return entry->second;
  }
  // What goes wrong up to here is no failure of the endpoint, so SILENT does not hide it.
  const std::chrono::milliseconds timeout = timeoutIfListed(url);
  const std::string query = sparql::remoteQuery(context_.query, service, parametersIn(service, context_));
  try {
    entry->second = fetch(url, timeout, query, service);
  } catch (const base::Error& error) {
    if (!service.silent) {
      throw asFailureOf(url, error);
    }
    const base::Error failure = asFailureOf(url, error);
    context_.notices.push_back(base::Error(sqlstate::kSuccessfulCompletion, failure.message())
                                   .withDetail(failure.detail())
                                   .withHint("It is SILENT, so the query goes on with its variables unbound."));
    entry->second.emplace_back(service.variables.size());
  }
  relabelBlankNodes(entry->second, replies_.size());
  return entry->second;
}

sparql::ResultRows ServiceCalls::fetch(const std::string& url, std::chrono::milliseconds timeout,
                                       const std::string& query, const sparql::Service& service) const {
  const http::Response response = http::post({
      .url = url,
      .headers = {"Accept: application/sparql-results+json", "Content-Type: application/x-www-form-urlencoded"},
      .body = "query=" + rdf::encodeForUri(query),
      .timeout = timeout,
      .mostBytes = limits::kServiceReplyBytes,
      .whileWaiting = [this] { endpoints_->whileWaiting(); },
  });
  if (!response.succeeded()) {
    throw failedStatus(response);
  }
  std::vector<std::string> names;
  std::ranges::transform(service.variables, std::back_inserter(names),
                         [this](sparql::Variable variable) { return context_.columnName(variable.id); });
  return sparql::readJsonResults(response.body, names);
}

}  // namespace coa::rewrite
