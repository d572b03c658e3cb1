CREATE TABLE product_families (
  id integer PRIMARY KEY,
  name text NOT NULL UNIQUE,
  korean_name text NOT NULL UNIQUE
);
COMMENT ON TABLE product_families IS 'A kind of appliance, such as washers';

CREATE TABLE products (
  id integer PRIMARY KEY,
  family_id integer NOT NULL REFERENCES product_families,
  name text NOT NULL UNIQUE,
  list_price numeric(10, 2) NOT NULL CHECK (list_price > 0)
);
COMMENT ON TABLE products IS 'A model of appliance';
COMMENT ON COLUMN products.list_price IS 'Suggested retail price, in US dollars';

CREATE TABLE parts (
  id integer PRIMARY KEY,
  part_number text NOT NULL UNIQUE,
  name text NOT NULL,
  unit_cost numeric(10, 2) NOT NULL CHECK (unit_cost > 0)
);
COMMENT ON TABLE parts IS 'A replaceable component, which several products may share';
COMMENT ON COLUMN parts.unit_cost IS 'Purchase cost of one part, in US dollars';

CREATE TABLE product_parts (
  product_id integer REFERENCES products,
  part_id integer REFERENCES parts,
  PRIMARY KEY (product_id, part_id)
);
COMMENT ON TABLE product_parts IS 'The parts that each product is built from';

CREATE TABLE lots (
  id integer PRIMARY KEY,
  lot_number text NOT NULL UNIQUE,
  product_id integer NOT NULL REFERENCES products,
  produced_on date NOT NULL,
  status char(1) NOT NULL CHECK (status IN ('N', 'I', 'R'))
);
COMMENT ON TABLE lots IS 'Units of one product that were made in one run';
COMMENT ON COLUMN lots.lot_number IS 'The number printed on every unit of the lot';
COMMENT ON COLUMN lots.status IS 'Quality status code';

CREATE TABLE dealers (
  id integer PRIMARY KEY,
  name text NOT NULL UNIQUE,
  region text NOT NULL
);
COMMENT ON TABLE dealers IS 'A company that sells and repairs the appliances';

CREATE TABLE shipments (
  id integer PRIMARY KEY,
  lot_id integer NOT NULL REFERENCES lots,
  dealer_id integer NOT NULL REFERENCES dealers,
  shipped_on date NOT NULL,
  quantity integer NOT NULL CHECK (quantity > 0)
);
COMMENT ON TABLE shipments IS 'Units of one lot that were sent to one dealer';
COMMENT ON COLUMN shipments.quantity IS 'Number of units sent';

-- Its keys are in indexes.sql.
CREATE TABLE warranty_claims (
  id integer NOT NULL,
  shipment_id integer NOT NULL,
  dealer_id integer NOT NULL,
  part_id integer,
  claimed_on date NOT NULL,
  status char(1) NOT NULL CHECK (status IN ('O', 'P', 'D')),
  amount numeric(10, 2) NOT NULL CHECK (amount > 0)
);
COMMENT ON TABLE warranty_claims IS 'A dealer''s request to be paid for one repair under warranty';
COMMENT ON COLUMN warranty_claims.shipment_id IS 'The shipment that the repaired unit came in';
COMMENT ON COLUMN warranty_claims.dealer_id IS 'The dealer that received the shipment and filed the claim';
COMMENT ON COLUMN warranty_claims.part_id IS 'The part that was replaced; null when the repair needed none';
COMMENT ON COLUMN warranty_claims.status IS 'Settlement status code';
COMMENT ON COLUMN warranty_claims.amount IS 'Parts and labour claimed, in US dollars';
