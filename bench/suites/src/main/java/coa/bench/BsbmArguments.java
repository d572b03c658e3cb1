package coa.bench;

import coa.bench.Call.Argument;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Seeded values for the parameters of BSBM's queries. A type and its features are those of one random product. */
final class BsbmArguments {
  private static final String INSTANCES = "http://www4.wiwiss.fu-berlin.de/bizer/bsbm/v01/instances/";
  private static final int LARGEST_THRESHOLD = 500;
  // The day after the last offer starts.
  private static final String TODAY = "2008-06-20T00:00:00";

  // Read ahead, so that drawing a value brings no row into a cache just before it is asked for.
  private static final String SAMPLE = "(SELECT * FROM %s ORDER BY hashint4(nr) LIMIT 20000)";
  private static final String PRODUCTS = "SELECT p.nr, p.producer, substring(p.label, '[a-z]+'),"
      + " (SELECT max(producttype) FROM producttypeproduct WHERE product = p.nr),"
      + " (SELECT string_agg(productfeature::text, ' ' ORDER BY productfeature)"
      + " FROM productfeatureproduct WHERE product = p.nr)"
      + " FROM %s AS p";

  private final Random random = new Random(1);
  private final int productCount;
  private final List<String[]> products;
  private final List<String[]> offers;
  private final List<String[]> reviews;

  BsbmArguments(Database database) throws SQLException {
    try (Connection connection = database.connect()) {
      Database.execute(connection, "SET statement_timeout = 0");
      productCount = Integer.parseInt(Database.value(connection, "SELECT count(*) FROM product"));
      products = Database.rows(connection, PRODUCTS.formatted(SAMPLE.formatted("product")));
      offers = Database.rows(connection, "SELECT nr, vendor FROM " + SAMPLE.formatted("offer") + " AS o");
      reviews = Database.rows(connection, "SELECT nr, publisher FROM " + SAMPLE.formatted("review") + " AS r");
    }
  }

  int products() {
    return productCount;
  }

  Map<String, Argument> draw() {
    String[] product = any(products);
    String[] offer = any(offers);
    String[] review = any(reviews);
    Map<String, Argument> values = new HashMap<>();
    values.put("ProductXYZ", instance("dataFromProducer" + product[1] + "/Product", product[0]));
    values.put("word1", new Argument(product[2], product[2]));
    // Types are numbered from the root down, so a product's largest is a leaf.
    values.put("ProductType", instance("ProductType", product[3]));
    List<String> features = new ArrayList<>(Arrays.asList(product[4].split(" ")));
    Collections.shuffle(features, random);
    for (int i = 0; i < 3; i++) {
      values.put("ProductFeature" + (i + 1), instance("ProductFeature", features.get(i)));
    }
    values.put("OfferXYZ", instance("dataFromVendor" + offer[1] + "/Offer", offer[0]));
    String offerIri = INSTANCES + "dataFromVendor" + offer[1] + "/Offer" + offer[0];
    values.put("offerIri", new Argument("<" + offerIri + ">", offerIri));
    values.put("ReviewXYZ", instance("dataFromRatingSite" + review[1] + "/Review", review[0]));
    values.put("x", threshold());
    values.put("y", threshold());
    values.put("currentDate",
        new Argument('"' + TODAY + "\"^^<http://www.w3.org/2001/XMLSchema#dateTime>", LocalDateTime.parse(TODAY)));
    return values;
  }

  private String[] any(List<String[]> rows) {
    return rows.get(random.nextInt(rows.size()));
  }

  private Argument threshold() {
    int value = 1 + random.nextInt(LARGEST_THRESHOLD);
    return new Argument(Integer.toString(value), value);
  }

  private static Argument instance(String path, String number) {
    return new Argument("<" + INSTANCES + path + number + ">", Integer.valueOf(number));
  }
}
