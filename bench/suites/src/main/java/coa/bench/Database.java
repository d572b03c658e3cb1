package coa.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** A database of the throwaway server, which the PG* variables describe. */
record Database(String name, int timeoutSeconds) {
  /** Values travel as text for every engine, prepared or not. */
  String url() {
    return "jdbc:postgresql://127.0.0.1:%s/%s?binaryTransfer=false&options=-c%%20statement_timeout=%ds".formatted(
        System.getenv("PGPORT"), name, timeoutSeconds);
  }

  String user() {
    return System.getenv("PGUSER");
  }

  String password() {
    return System.getenv("PGPASSWORD");
  }

  /** A connection on which the server keeps each PreparedStatement from its first use. */
  Connection connect() throws SQLException {
    return DriverManager.getConnection(url() + "&prepareThreshold=1", user(), password());
  }

  static void execute(Connection connection, String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = prepare(connection, sql, values)) {
      statement.execute();
    }
  }

  static Answer answer(Connection connection, String sql, Object... values) throws SQLException {
    try (PreparedStatement statement = prepare(connection, sql, values); ResultSet result = statement.executeQuery()) {
      return Answer.read(result);
    }
  }

  static List<String[]> rows(Connection connection, String sql, Object... values) throws SQLException {
    return answer(connection, sql, values).rows();
  }

  static String value(Connection connection, String sql, Object... values) throws SQLException {
    return rows(connection, sql, values).get(0)[0];
  }

  private static PreparedStatement prepare(Connection connection, String sql, Object... values) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }
}
