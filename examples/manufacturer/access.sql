-- Headquarters reads everything. A dealer reads the product data, and its own row, shipments and claims.

-- Roles belong to the cluster, so the example in another database may have made them already.
SELECT format('CREATE ROLE %I', name)
FROM unnest('{demo_headquarters,demo_dealers,demo_dealer_a,demo_dealer_b}'::text[]) AS name
WHERE to_regrole(name) IS NULL \gexec
GRANT demo_dealers TO demo_dealer_a, demo_dealer_b;

-- In a schema of its own, because it is no part of what people ask about.
CREATE SCHEMA manufacturer_access;
CREATE TABLE manufacturer_access.dealer_roles (
  role_name name PRIMARY KEY,
  dealer_id integer NOT NULL REFERENCES dealers
);
INSERT INTO manufacturer_access.dealer_roles VALUES ('demo_dealer_a', 1), ('demo_dealer_b', 2);

CREATE VIEW manufacturer_access.current_dealer WITH (security_barrier) AS
SELECT dealer_id FROM manufacturer_access.dealer_roles WHERE role_name = current_user;

GRANT SELECT ON manufacturer_access.current_dealer TO demo_dealers;
GRANT USAGE ON SCHEMA manufacturer TO demo_headquarters, demo_dealers;
GRANT SELECT ON ALL TABLES IN SCHEMA manufacturer TO demo_headquarters, demo_dealers;

ALTER TABLE dealers ENABLE ROW LEVEL SECURITY;
ALTER TABLE shipments ENABLE ROW LEVEL SECURITY;
ALTER TABLE warranty_claims ENABLE ROW LEVEL SECURITY;

-- A policy per role keeps OR out of the plans. The subquery runs once per statement, and an index serves its result.
CREATE POLICY headquarters ON dealers FOR SELECT TO demo_headquarters USING (true);
CREATE POLICY headquarters ON shipments FOR SELECT TO demo_headquarters USING (true);
CREATE POLICY headquarters ON warranty_claims FOR SELECT TO demo_headquarters USING (true);

CREATE POLICY own_dealer ON dealers FOR SELECT TO demo_dealers
  USING (id = (SELECT dealer_id FROM manufacturer_access.current_dealer));
CREATE POLICY own_dealer ON shipments FOR SELECT TO demo_dealers
  USING (dealer_id = (SELECT dealer_id FROM manufacturer_access.current_dealer));
CREATE POLICY own_dealer ON warranty_claims FOR SELECT TO demo_dealers
  USING (dealer_id = (SELECT dealer_id FROM manufacturer_access.current_dealer));
