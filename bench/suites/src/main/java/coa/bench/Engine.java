package coa.bench;

import java.sql.SQLException;
import java.util.concurrent.Callable;

/** One way of answering a suite's queries, on a connection of its own. */
interface Engine extends AutoCloseable {
  enum Kind {
    COA("coa"),
    SQL("SQL"),
    PREPARED("prepared"),
    ONTOP("Ontop");

    private final String label;

    Kind(String label) {
      this.label = label;
    }

    @Override
    public String toString() {
      return label;
    }
  }

  Kind kind();

  default boolean answers(Query query) {
    return true;
  }

  /** Does what is not timed, such as filling in the text, and returns what is. */
  Callable<Answer> ready(Call call) throws SQLException;

  /** Makes the engine usable again after a call has failed. */
  default void recover() {}

  /** The SQL that the engine runs for a call. */
  String sqlOf(Call call) throws SQLException;

  @Override void close() throws SQLException;
}
