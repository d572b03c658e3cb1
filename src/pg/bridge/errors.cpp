#include "pg/bridge/errors.h"

#include <cstring>
#include <exception>
#include <new>

extern "C" {
#include <mb/pg_wchar.h>
#include <utils/memutils.h>
}

namespace coa::pg {
namespace {

// A C++ error as plain data, which a longjmp may skip.
struct PlainError {
  int code = ERRCODE_INTERNAL_ERROR;
  const char* message = nullptr;
  const char* detail = nullptr;
  const char* hint = nullptr;
};

// Never raises, since it runs inside a catch block. Messages quote users' text, so they are cut to a sane length and
// to valid characters.
const char* copyMessage(std::string_view text, std::size_t longest = 8000) {
  const int length =
      pg_encoding_verifymbstr(PG_UTF8, text.data(), static_cast<int>(text.size() < longest ? text.size() : longest));
  auto* copy = length == 0 ? nullptr : static_cast<char*>(palloc_extended(length + 1, MCXT_ALLOC_NO_OOM));
  if (copy != nullptr) {
    std::memcpy(copy, text.data(), length);
    copy[length] = '\0';
  }
  return copy;
}

PlainError toPlain(const base::Error& error) {
  constexpr std::size_t kLongestDetail = 64000;  // It may list a document's hundred faults.
  const std::string& state = error.sqlState();
  return {MAKE_SQLSTATE(state[0], state[1], state[2], state[3], state[4]), copyMessage(error.message()),
          copyMessage(error.detail(), kLongestDetail), copyMessage(error.hint())};
}

void sendReport(int level, const PlainError& error) {
  ereport(level, errcode(error.code), errmsg_internal("%s", error.message != nullptr ? error.message : "out of memory"),
          error.detail != nullptr ? errdetail_internal("%s", error.detail) : 0,
          error.hint != nullptr ? errhint("%s", error.hint) : 0);
}

}  // namespace

base::Error ServerError::asOwn() const {
  const auto orEmpty = [](const char* text) { return text != nullptr ? text : ""; };
  return base::Error(unpack_sql_state(data_->sqlerrcode), orEmpty(data_->message))
      .withDetail(orEmpty(data_->detail))
      .withHint(orEmpty(data_->hint));
}

void detail::runGuarded(void (*body)(void*), void* closure) {
  MemoryContext callerContext = CurrentMemoryContext;
  ErrorData* volatile failure = nullptr;
  sigjmp_buf* const outerHandler = PG_exception_stack;
  PG_TRY();
  {
    try {
      body(closure);
    } catch (...) {
      PG_exception_stack = outerHandler;
      throw;
    }
  }
  PG_CATCH();
  {
    MemoryContextSwitchTo(callerContext);
    failure = CopyErrorData();
    FlushErrorState();
  }
  PG_END_TRY();
  if (failure != nullptr) {
    throw ServerError(failure);
  }
}

void detail::runAtBoundary(void (*body)(void*), void* closure) {
  ErrorData* serverError = nullptr;
  PlainError plain;
  try {
    body(closure);
    return;
  } catch (const ServerError& error) {
    serverError = error.data();
  } catch (const base::Error& error) {
    plain = toPlain(error);
  } catch (const std::bad_alloc&) {
    plain.code = ERRCODE_OUT_OF_MEMORY;
  } catch (const std::exception& error) {
    plain.message = "internal error in coa";
    plain.detail = copyMessage(error.what());
  } catch (...) {
    plain.message = "internal error in coa";
  }
  if (serverError != nullptr) {
    ReThrowError(serverError);
  }
  sendReport(ERROR, plain);
}

void report(int level, const base::Error& message) {
  const PlainError plain = toPlain(message);
  guarded([&] { sendReport(level, plain); });
}

}  // namespace coa::pg
