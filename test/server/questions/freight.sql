-- Names run together in lower case, with no declared keys at all.
CREATE SCHEMA freight; SET search_path = freight;
CREATE TABLE carrier (carrierid bigint, carriername text, homecountry text, fleetsize int, foundedyear int);
CREATE TABLE port (portid bigint, portname text, country text);
CREATE TABLE vessel (vesselid bigint, vesselname text, carrierid bigint, vesseltype text, tonnage int, yearbuilt int);
CREATE TABLE voyage (voyageid bigint, vesselid bigint, portid bigint, year int, season text, numcontainers int, delayhours numeric,
  has_pilot boolean, is_hazardous boolean);
CREATE TABLE sailor (sailorid bigint, name text, rank text, certification_level text, overall_rating numeric);
CREATE TABLE crews (sailorid bigint, voyageid bigint);
INSERT INTO carrier SELECT i, (ARRAY['Nordline','Pacifica','Bluewater','Kestrel'])[i], (ARRAY['Norway','Chile','Norway','Greece'])[i], i * 7 % 23, 1950 + i * 13 % 40
  FROM generate_series(1, 4) i;
INSERT INTO port SELECT 10 + i, (ARRAY['Bergen','Valparaiso','Piraeus','Oslo','Busan'])[i], (ARRAY['Norway','Chile','Greece','Norway','Korea'])[i] FROM generate_series(1, 5) i;
INSERT INTO vessel SELECT 100 + i, (ARRAY['Aurora','Borealis','Calypso','Delphine','Ember','Fulmar','Gannet','Heron'])[i], 1 + floor(sqrt(i - 1)),
  (ARRAY['tanker','bulk','ferry'])[1 + i % 3], 5000 + i * 7919 % 40000, 1990 + i * 11 % 30 FROM generate_series(1, 8) i;
INSERT INTO voyage SELECT 1000 + i, 101 + floor(sqrt(i * 7 % 47)), 11 + floor(sqrt(i * 3 % 16)), 2020 + i * i % 7 % 4, (ARRAY['Spring','Summer','Fall','Summer'])[1 + i % 4],
  i * 37 % 500, i * 13 % 30, i % 3 = 0, i % 7 = 0 FROM generate_series(1, 60) i;
INSERT INTO sailor SELECT 200 + i, (ARRAY['Ada Vik','Bo Rojas','Cai Pappas','Dag Moe','Eun Ko','Fia Lind'])[i], (ARRAY['captain','mate','cook'])[1 + i % 3],
  (ARRAY['A','B'])[1 + i % 2], 2 + i * 7 % 30 / 10.0 FROM generate_series(1, 6) i;
INSERT INTO crews SELECT 200 + s, 1000 + v FROM generate_series(1, 5) s, generate_series(1, 60) v WHERE v % (s + 1) = 0;
