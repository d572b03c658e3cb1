package coa.bench;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;

/** The expert's SQL: with its constants inline and planned on every call, or prepared once. */
final class SqlEngine implements Engine {
  private final Connection connection;
  private final Kind kind;

  SqlEngine(Database database, Kind kind) throws SQLException {
    connection = database.connect();
    this.kind = kind;
  }

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public boolean answers(Query query) {
    return query.sql().isPresent();
  }

  @Override
  public Callable<Answer> ready(Call call) {
    String sql = sqlOf(call);
    if (kind == Kind.PREPARED) {
      Object[] values = call.sqlValues().toArray();
      return () -> Database.answer(connection, sql, values);
    }
    return () -> {
      try (Statement statement = connection.createStatement(); ResultSet result = statement.executeQuery(sql)) {
        return Answer.read(result);
      }
    };
  }

  @Override
  public String sqlOf(Call call) {
    return kind == Kind.PREPARED ? call.sqlWithPlaceholders() : call.sqlWithLiterals();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
