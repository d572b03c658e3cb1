import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/**
 * Does what a BI tool does, on a read-only connection: lists, describes and queries coa's views.
 * Arguments: the server's socket file, a database and a role. test/server/test_jdbc.py sets those up.
 */
public final class ViewsTest {
  private final Connection connection;

  private ViewsTest(Connection connection) {
    this.connection = connection;
  }

  public static void main(String[] arguments) throws SQLException {
    Properties properties = new Properties();
    properties.put("socketFactory", LocalSocketFactory.class.getName());
    properties.put("socketFactoryArg", arguments[0]);
    properties.put("user", arguments[2]);
    properties.put("sslmode", "disable");
    properties.put("gssEncMode", "disable");
    try (Connection connection = DriverManager.getConnection("jdbc:postgresql:" + arguments[1], properties)) {
      connection.setAutoCommit(false);
      connection.setReadOnly(true);
      ViewsTest test = new ViewsTest(connection);
      expect(List.of("on"), test.query("SHOW transaction_read_only"));
      test.listsViews();
      test.describesColumns();
      test.queriesMetricView();
      test.queriesSparqlView();
      test.isRefusedASumOfRatios();
    }
    System.out.println("passed");
  }

  private void listsViews() throws SQLException {
    ResultSet tables = connection.getMetaData().getTables(null, "public", "%", null);
    expect(List.of("regions TABLE", "flat VIEW", "order_amounts VIEW", "sales VIEW"),
        rows(tables, "TABLE_NAME", "TABLE_TYPE"));
  }

  private void describesColumns() throws SQLException {
    List<String> columns =
        rows(connection.getMetaData().getColumns(null, "public", "sales", "%"), "COLUMN_NAME", "TYPE_NAME", "REMARKS");
    for (String column : List.of("country varchar Where the customer lives", "ordered_on date orders.ordered_on",
             "revenue numeric What was ordered", "buyers int8 count(DISTINCT orders.customer_id)")) {
      expect(List.of(column), columns.stream().filter(column::equals).toList());
    }
    expect(List.of("country varchar", "amount numeric"),
        rows(connection.getMetaData().getColumns(null, "public", "order_amounts", "%"), "COLUMN_NAME", "TYPE_NAME"));
  }

  // The driver prepares a statement on the server at its fifth run, and the server may then keep a generic plan.
  private void queriesMetricView() throws SQLException {
    String sql = "SELECT country, date_trunc('month', ordered_on), %s FROM %s WHERE segment = ? AND ordered_on >= ? "
        + "GROUP BY 1, 2 ORDER BY 1, 2";
    try (PreparedStatement actual = connection.prepareStatement(sql.formatted("SUM(buyers)", "sales"));
         PreparedStatement expected =
             connection.prepareStatement(sql.formatted("count(DISTINCT customer_id)", "flat"))) {
      actual.setFetchSize(7);
      for (int month = 1; month <= 12; month++) {
        for (PreparedStatement statement : List.of(actual, expected)) {
          statement.setString(1, month % 2 == 0 ? "retail" : "trade");
          statement.setDate(2, Date.valueOf("2024-" + month + "-15"));
        }
        expect(rows(expected.executeQuery()), rows(actual.executeQuery()));
      }
    }
    expect(query("SELECT count(DISTINCT customer_id) FROM flat"), query("SELECT coa.measure(buyers) FROM sales"));
  }

  private void queriesSparqlView() throws SQLException {
    String sql = "SELECT country, sum(amount) FROM %s WHERE country IS NOT NULL GROUP BY 1 ORDER BY 1";
    expect(query(sql.formatted("flat")), query(sql.formatted("order_amounts")));
  }

  private void isRefusedASumOfRatios() {
    List<String> outcome;
    try {
      outcome = query("SELECT SUM(per_buyer) FROM (SELECT * FROM sales LIMIT 100) AS s");
    } catch (SQLException error) {
      outcome = List.of(error.getSQLState());
    }
    expect(List.of("0A000"), outcome);
  }

  private List<String> query(String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      return rows(statement.executeQuery());
    }
  }

  /** A line for each row, with the named columns or else all of them. */
  private static List<String> rows(ResultSet result, String... names) throws SQLException {
    List<String> rows = new ArrayList<>();
    int count = names.length > 0 ? names.length : result.getMetaData().getColumnCount();
    while (result.next()) {
      List<String> cells = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        cells.add(String.valueOf(names.length > 0 ? result.getObject(names[i]) : result.getObject(i + 1)));
      }
      rows.add(String.join(" ", cells));
    }
    return rows;
  }

  private static void expect(List<String> expected, List<String> actual) {
    if (expected.isEmpty() || !expected.equals(actual)) {
      throw new AssertionError("expected " + expected + ", got " + actual);
    }
  }
}
