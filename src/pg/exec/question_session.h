#pragma once

#include <functional>

#include "ask/inquiry.h"
#include "pg/exec/clock.h"
#include "pg/exec/question_database.h"

namespace coa::pg {

// All that the questions of one call need, under one version. While it lives, the session is in their time zone.
class QuestionSession {
 public:
  QuestionSession(const VersionPointer& version, const ask::Options& options);

  const ask::Session& session() const { return session_; }

 private:
  TimeZoneScope zone_;
  QuestionDatabase database_;  // It holds the version, and so keeps what is known of that.
  ask::Session session_;
};

// Cancels `work` after the option timeout_ms, if that is set.
void withinTimeout(const ask::Options& options, const std::function<void()>& work);

}  // namespace coa::pg
