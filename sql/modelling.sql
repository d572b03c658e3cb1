-- From tables to a published ontology, one step at a time.
\pset format unaligned
\set SHOW_CONTEXT never
CREATE SCHEMA music;
CREATE TABLE music.people (person_id integer PRIMARY KEY, name text NOT NULL, passport text);
CREATE TABLE music.artists (person_id integer PRIMARY KEY REFERENCES music.people, mentor integer REFERENCES music.artists);
CREATE TABLE music.tracks (track_id integer PRIMARY KEY, artist_id integer REFERENCES music.artists, status char(1));
CREATE TABLE music."재생목록" ("번호" integer PRIMARY KEY);
CREATE TABLE music."PlaylistTracks" (playlist_id integer REFERENCES music."재생목록", track_id integer REFERENCES music.tracks,
                                     PRIMARY KEY (playlist_id, track_id));
CREATE TABLE music.plays (play_no integer, heard_id integer);

-- A scan reads what the schema declares, and infers more. All of it awaits review.
SELECT coa.create_namespace('music', 'https://example.com/music/');
SET coa.namespace = music;
SELECT coa.add_source('music');
SELECT coa.scan();
SELECT target, evidence FROM coa.pending WHERE kind = 'join' ORDER BY target;

-- A steward hides a column, approves the rest, and adds what the schema does not say.
SELECT coa.reject('people.pasport');
SELECT coa.reject('people.passport');
SELECT coa.approve_all();
SELECT coa.set_key('plays', '{play_no}') IS NOT NULL AS key,
       coa.set_join('plays', '{heard_id}', 'tracks', '{track_id}') IS NOT NULL AS join;

-- Induction proposes, and accepting publishes.
SELECT coa.accept(coa.induce());
SELECT name, table_name, key_columns, superclasses FROM coa.classes WHERE namespace = 'music' ORDER BY name;
SELECT class, name, range FROM coa.properties WHERE namespace = 'music' AND kind = 'link' ORDER BY class, name;

-- From now on an annotation is a version of its own.
SELECT coa.annotate('tracks.status', meanings => '{"W": "withdrawn"}');
SELECT name, meanings, origin FROM coa.properties WHERE namespace = 'music' AND name = 'status';

-- When the schema changes, quickstart does every step again. Published names stay as they are.
ALTER TABLE music.plays ADD artist text;
SELECT * FROM coa.quickstart('music');

-- Any version can be brought back.
SELECT coa.revert(1);
SELECT version, is_current, regexp_replace(reason, 'proposal \d+', 'proposal') AS reason
FROM coa.versions WHERE namespace = 'music' ORDER BY version;

-- The ontology and the mapping are plain Turtle.
SELECT coa.add_source('music', include => '{people}');
SELECT detail FROM coa.quickstart('music') WHERE step = 'induce';
SELECT coa.export_ontology();
SELECT coa.export_mapping();

SELECT coa.drop_namespace('music');
SET client_min_messages = warning;
DROP SCHEMA music CASCADE;
