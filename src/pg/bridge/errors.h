#pragma once

#include <type_traits>

#include "base/error.h"
#include "pg/bridge/server.h"

// The server reports errors by longjmp and C++ by unwinding. Neither may pass through the other's frames, so every
// call into the server goes through guarded(), and every call from it through COA_FUNCTION or atBoundary().
namespace coa::pg {

// A server error on its way through C++ frames. Do not swallow one: only a rollback makes the server sound again.
class ServerError {
 public:
  explicit ServerError(ErrorData* data) : data_(data) { ++alive; }
  ServerError(const ServerError& other) : data_(other.data_) { ++alive; }
  ServerError& operator=(const ServerError&) = delete;
  ~ServerError() { --alive; }

  ErrorData* data() const { return data_; }
  // As an error that the core may catch. Only for one that a subtransaction has rolled back.
  base::Error asOwn() const;
  // While true, destructors leave their cleanup to the coming rollback.
  static bool inFlight() { return alive > 0; }

 private:
  static inline int alive = 0;
  ErrorData* data_;
};

namespace detail {

void runGuarded(void (*body)(void*), void* closure);
void runAtBoundary(void (*body)(void*), void* closure);

template <class Body>
auto runThrough(void (*runner)(void (*)(void*), void*), Body& body) {
  using Result = std::invoke_result_t<Body&>;
  if constexpr (std::is_void_v<Result>) {
    runner([](void* closure) { (*static_cast<Body*>(closure))(); }, &body);
  } else {
    static_assert(std::is_trivially_destructible_v<Result>, "a longjmp would skip this result's destructor");
    Result result{};
    auto store = [&] { result = body(); };
    runThrough(runner, store);
    return result;
  }
}

}  // namespace detail

// Runs server calls, and turns their error into a ServerError. The body must hold nothing with a destructor.
template <class Body>
auto guarded(Body body) {
  return detail::runThrough(detail::runGuarded, body);
}

// Runs C++ for the server, and raises whatever it throws as a server error once the stack has unwound.
template <class Body>
auto atBoundary(Body body) {
  return detail::runThrough(detail::runAtBoundary, body);
}

// Runs the body of a function at the boundary, and counts the call if the function is public.
Datum callFromServer(Datum (*body)(FunctionCallInfo), FunctionCallInfo fcinfo);

// Sends a NOTICE or WARNING.
void report(int level, const base::Error& message);

}  // namespace coa::pg

// Defines a function that SQL can call. The body that follows is C++, sees `fcinfo` and returns a Datum.
#define COA_FUNCTION(name)                                                             \
  static Datum name##Body(FunctionCallInfo fcinfo);                                    \
  extern "C" {                                                                         \
  PGDLLEXPORT Datum name(PG_FUNCTION_ARGS);                                            \
  PG_FUNCTION_INFO_V1(name);                                                           \
  Datum name(PG_FUNCTION_ARGS) { return coa::pg::callFromServer(name##Body, fcinfo); } \
  }                                                                                    \
  static Datum name##Body([[maybe_unused]] FunctionCallInfo fcinfo)
