-- Ferries, with many-to-many links and two foreign keys to one table.
CREATE SCHEMA ferries; SET search_path = ferries;
CREATE TABLE ports (id int PRIMARY KEY, name text, country text, berths int);
CREATE TABLE operators (id int PRIMARY KEY, name text, country text);
CREATE TABLE vessels (id int PRIMARY KEY, name text, operator_id int REFERENCES operators, capacity int, year_built int);
CREATE TABLE sailors (id int PRIMARY KEY, name text, rank text, salary int, mentor_id int REFERENCES sailors);
CREATE TABLE voyages (id int PRIMARY KEY, vessel_id int REFERENCES vessels, origin_port_id int REFERENCES ports,
                      destination_port_id int REFERENCES ports, captain_id int REFERENCES sailors, departure_date date,
                      distance int, passengers int);
CREATE TABLE voyage_crew (voyage_id int REFERENCES voyages, sailor_id int REFERENCES sailors, PRIMARY KEY (voyage_id, sailor_id));
CREATE TABLE languages (id int PRIMARY KEY, name text);
CREATE TABLE sailor_languages (sailor_id int REFERENCES sailors, language_id int REFERENCES languages, is_native boolean,
                               PRIMARY KEY (sailor_id, language_id));
INSERT INTO ports VALUES (1, 'Oslo', 'Norway', 8), (2, 'Bergen', 'Norway', 5), (3, 'Kiel', 'Germany', 6),
  (4, 'Visby', 'Sweden', 2), (5, 'Malmo', 'Sweden', 4), (6, 'Turku', 'Finland', 3);
INSERT INTO operators VALUES (1, 'Stena', 'Sweden'), (2, 'Fjordline', 'Norway'), (3, 'Tallink', 'Estonia');
INSERT INTO vessels VALUES (1, 'Aurora', 1, 900, 1999), (2, 'Boreas', 1, 400, 2012), (3, 'Cygnus', 2, 1200, 2018),
  (4, 'Draco', 2, 400, 2005), (5, 'Electra', 1, 650, 2021);
INSERT INTO sailors SELECT i, (ARRAY['Ada', 'Ben', 'Cora', 'Dag', 'Eli', 'Finn', 'Gro', 'Hal', 'Ida', 'Jan'])[i],
  (ARRAY['officer', 'deckhand', 'engineer'])[1 + i % 3], 3000 + i * 731 % 2500, nullif(i / 3, 0) FROM generate_series(1, 10) AS i;
INSERT INTO voyages SELECT i, 1 + i * i % 11 % 4, 1 + i * i % 7 % 4, 1 + (i * i % 7 % 4 + 1 + i % 3) % 5, 1 + i * i % 13 % 3,
  date '2024-01-01' + i * 12, 100 + i * 67 % 500, 50 + i * 41 % 340 FROM generate_series(1, 40) AS i;
INSERT INTO voyage_crew SELECT DISTINCT 1 + i % 37, 2 + i * i % 19 % 8 FROM generate_series(1, 85) AS i;
INSERT INTO languages VALUES (1, 'English'), (2, 'Danish'), (3, 'Polish'), (4, 'Greek');
INSERT INTO sailor_languages VALUES (1, 1, true), (1, 2, false), (2, 1, false), (3, 2, true), (3, 3, false), (3, 1, false),
  (4, 3, true), (5, 1, true), (7, 2, true), (8, 1, false), (8, 3, true);
