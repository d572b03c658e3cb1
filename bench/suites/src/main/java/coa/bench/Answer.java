package coa.bench;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** All rows of a result, as text, with null for an unbound variable. */
record Answer(List<String> columns, List<String[]> rows) {
  static Answer read(ResultSet result) throws SQLException {
    ResultSetMetaData description = result.getMetaData();
    List<String> columns = new ArrayList<>();
    for (int column = 1; column <= description.getColumnCount(); column++) {
      columns.add(description.getColumnLabel(column));
    }
    List<String[]> rows = new ArrayList<>();
    while (result.next()) {
      String[] row = new String[columns.size()];
      for (int i = 0; i < row.length; i++) {
        row[i] = result.getString(i + 1);
      }
      rows.add(row);
    }
    return new Answer(columns, rows);
  }
}
