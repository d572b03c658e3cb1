package coa.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;

/** coa.sparql_rows, given the whole text of the query on every call. */
final class CoaEngine implements Engine {
  private final Connection connection;
  private final Map<Query, String> statements = new HashMap<>();

  CoaEngine(Database database, Suite suite) throws IOException, SQLException {
    try (Connection steward = database.connect()) {
      Database.execute(steward, "SET statement_timeout = 0");
      Database.execute(steward, "CREATE EXTENSION coa");
      Database.execute(steward, "SELECT coa.create_namespace(?)", database.name());
      Database.execute(steward, "SELECT coa.import_mapping(?)", Files.readString(suite.mapping()));
      if (suite.ontology().isPresent()) {
        Database.execute(steward, "SELECT coa.import_ontology(?, 'rdfxml')", Files.readString(suite.ontology().get()));
      }
    }
    connection = database.connect();
  }

  @Override
  public Kind kind() {
    return Kind.COA;
  }

  @Override
  public Callable<Answer> ready(Call call) throws SQLException {
    if (!statements.containsKey(call.query())) {
      statements.put(call.query(), "SELECT * FROM coa.sparql_rows(?) AS t" + columnList(call));
    }
    String statement = statements.get(call.query());
    String sparql = call.sparql();
    return () -> Database.answer(connection, statement, sparql);
  }

  @Override
  public String sqlOf(Call call) throws SQLException {
    return Database.value(connection, "SELECT coa.sparql_to_sql(?)", call.sparql());
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  /** Each variable in the type of its source, as a user would declare it. */
  private String columnList(Call call) throws SQLException {
    try (Statement statement = connection.createStatement();
         ResultSet empty = statement.executeQuery("SELECT * FROM (" + sqlOf(call) + ") AS q LIMIT 0")) {
      ResultSetMetaData columns = empty.getMetaData();
      StringJoiner list = new StringJoiner(", ", "(", ")");
      for (int column = 1; column <= columns.getColumnCount(); column++) {
        list.add('"' + columns.getColumnLabel(column) + "\" " + columns.getColumnTypeName(column));
      }
      return list.toString();
    }
  }
}
