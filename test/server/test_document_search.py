"""Search by words and vectors: ranking, revisions, text columns, and what a role may learn from it."""

import itertools
import json
import random

import psycopg2
import pytest

from scripted_model import bag_of_words, failure

namespace_numbers = itertools.count()


@pytest.fixture(scope="module")
def database(new_module_database):
    database = new_module_database()
    database.execute("CREATE ROLE north LOGIN; CREATE ROLE south LOGIN; CREATE ROLE legal ROLE south")
    return database


class Space:
    """A namespace of its own, with a session for the superuser, the steward north and the reader south."""

    def __init__(self, database):
        self.name = f"space{next(namespace_numbers)}"
        self.db, self.north, self.south = sessions = [database.connect(role) for role in (None, "north", "south")]
        for session in sessions:
            session.execute(f"SET coa.namespace = {self.name}")
        self.db.execute("SELECT coa.create_namespace(%s)", [self.name])
        self.db.execute("SELECT coa.grant_access('north', 'steward'), coa.grant_access('south', 'reader')")

    def add(self, name, text, **options):
        return self.db.value("SELECT coa.add_document(%s, %s, %s)", [name, text, json.dumps(options)])

    def names(self, query, session=None, **options):
        return (session or self.db).column("SELECT document FROM coa.search(%s, 10, %s)", [query, json.dumps(options)])

    def add_notes(self, *rows):
        self.db.execute(f"""
            CREATE SCHEMA {self.name}; SET search_path = {self.name};
            CREATE TABLE notes (id integer PRIMARY KEY, tenant name, body text, archived boolean DEFAULT false);
            ALTER TABLE notes ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON notes USING (tenant = current_user);
            GRANT USAGE ON SCHEMA {self.name} TO PUBLIC; GRANT SELECT ON notes TO north, south""")
        for row in rows:
            self.db.execute("INSERT INTO notes VALUES (%s, %s, %s)", row)
        self.db.execute("SELECT coa.quickstart(%s)", [self.name])
        self.db.execute("SELECT coa.add_document_column('notes', 'notes.body')")

    def wait_for_jobs(self):
        self.db.execute("SELECT coa.wait_for_job(id) FROM coa.jobs WHERE namespace = %s", [self.name])

    def close(self):
        self.db.execute("SELECT coa.drop_namespace(%s)", [self.name])
        for session in (self.db, self.north, self.south):
            session.close()


@pytest.fixture
def space(database):
    space = Space(database)
    yield space
    space.close()


def hits(session, query):
    return session.rows(
        "SELECT document, chunk, text, score, relevance, similarity FROM coa.search_passages(%s)", [query]
    )


def test_words_are_found_in_any_form(space):
    space.add("seal", "The door seals of lot L-2231 were leaking at the Café.")
    space.add("claims", "A딜러의 보증클레임이 지난달에 크게 늘었다.")
    space.add("other", "B딜러는 출하량을 줄였다. The lot L-2240 has a max_speed of 1,200.")
    space.add("japanese", "東京工場で製造された部品")
    for query, expected in {
        "Why does a seal leak?": "seal",
        "l2231": "seal",
        "ＣＡＦＥ": "seal",
        "클레임은 왜 늘었나요?": "claims",
        "보증 클레임": "claims",
        "A딜러": "claims",
        "B딜러가": "other",
        "max speed": "other",
        "1200": "other",
        "工場": "japanese",
    }.items():
        assert space.names(query)[0] == expected, query
    for nothing in ("zebra", "", "?! ' \\"):
        assert space.names(nothing) == []


def test_rare_words_headings_and_phrases_rank_first(space):
    space.add("a.md", "# Notes\n\nThe pump has a valve, and far from that valve the water gives some relief.")
    space.add("b.md", "# Notes\n\nThe pump has a relief valve, and far from that valve the water gives some.")
    space.add("c.md", "# Pump\n\nIt moves water from one place to another through a gasket, and does no more.")
    assert space.names("relief valve") == ["b.md", "a.md"]
    assert space.names("pump")[0] == "c.md"
    assert space.names("valve gasket")[0] == "c.md"
    assert space.names("water", documents=["a.md"]) == ["a.md"]
    assert space.names("relief valve", min_relevance=1) == ["b.md", "a.md"]
    assert space.names("Who won the water polo final?", min_relevance=0.5) == []


def test_a_revision_replaces_what_is_found_and_keeps_its_past(space):
    assert [space.add("rule", text) for text in ("Ten days.", "Ten days.", "Thirty days.")] == [1, 1, 2]
    assert (space.names("ten"), space.names("thirty")) == ([], ["rule"])
    assert space.db.value("SELECT coa.document_text('rule', '{\"revision\": 1}')") == "Ten days."
    assert space.db.rows("SELECT revision, current FROM coa.document_revisions ORDER BY 1") == [(1, False), (2, True)]


def test_scores_depend_on_nothing_but_what_the_caller_can_read_now(database, space):
    """After random adds, revisions, limits and drops, a role finds what a fresh namespace with its share gives."""
    chance = random.Random(7)
    words = ["pump", "valve", "seal", "motor", "belt", "drum", "고무", "교체", "소음", "leak"]
    state = {}
    for _ in range(70):
        name, action = f"d{chance.randrange(24)}", chance.random()
        roles = chance.choice([None, None, ["legal"], ["north"]])
        if name in state and action < 0.2:
            space.db.execute("SELECT coa.drop_document(%s)", [name])
            del state[name]
        elif name in state and action < 0.5:
            space.db.execute("SELECT coa.limit_document(%s, %s)", [name, roles])
            state[name] = (state[name][0], roles)
        else:
            state[name] = (" ".join(chance.choices(words, k=chance.choice([3, 9, 400]))), roles)
            space.add(name, state[name][0], roles=roles)

    fresh = Space(database)
    for name, (text, roles) in state.items():
        if roles != ["north"]:
            fresh.add(name, text)
    queries = ["pump", "seal leak", "고무 교체 motor"]
    expected = [hits(fresh.db, query) for query in queries]
    fresh.close()
    assert all(expected)
    assert [hits(space.south, query) for query in queries] == expected
    space.db.execute("SELECT coa.refresh_documents('{\"reindex\": true}')")
    assert [hits(space.south, query) for query in queries] == expected


def test_a_limited_document_does_not_exist_for_others(space):
    space.add("merger", "We buy Initech.", roles=["legal"])
    space.add("merger", "We buy Initrode.")
    assert space.names("buy", space.south) == ["merger"]
    assert space.names("buy", space.north) == []
    for view in ("documents", "document_revisions", "passages"):
        assert space.north.rows(f"TABLE coa.{view}") == []
    for call in (
        "document_text('merger')",
        "drop_document('merger')",
        "limit_document('merger', NULL)",
        "mentions('merger')",
    ):
        with pytest.raises(psycopg2.errors.UndefinedObject, match="no document") as caught:
            space.north.execute(f"SELECT coa.{call}")
        assert "merger" not in caught.value.diag.message_hint
    for session in (space.north, space.south):
        with pytest.raises(psycopg2.errors.InsufficientPrivilege):
            session.execute("SELECT coa.add_document('merger', 'Mine now.')")


def test_a_role_that_is_limited_to_templates_reads_no_passage(space):
    space.add("memo", "A secret.")
    assert space.south.column("SELECT text FROM coa.passages") == ["A secret."]
    space.db.execute("""SELECT coa.limit_role('south', '{"templates": true}')""")
    assert space.south.rows("TABLE coa.passages") == []
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        space.names("secret", space.south)


def test_a_role_of_the_same_name_inherits_nothing(database, space):
    space.db.execute("CREATE ROLE gone")
    space.add("old", "A secret.", roles="gone")
    space.db.execute("DROP ROLE gone; CREATE ROLE gone ROLE south")
    space.add("new", "Another secret.", roles="gone")
    assert space.names("secret", space.south) == ["new"]


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ("search(NULL)", "22004"),
        ("search('x', 0)", "22023"),
        ("search(repeat('x ', 2001))", "54000"),
        ("search('x', 1, '{\"mod\": \"words\"}')", "22023"),
        ("search('x', 1, '{\"min_relevance\": 2}')", "22023"),
        ("search('x', 1, '{\"mode\": \"vectors\"}')", "55000"),
        ("add_document(' ', 'x')", "22023"),
        ("add_document('x', 'x', '{\"format\": \"rtf\"}')", "22023"),
        ("add_document('x', 'x', '{\"roles\": [\"nobody_at_all\"]}')", "42704"),
        ("add_file('x', 'x', '{\"encoding\": \"../x\"}')", "22023"),
    ],
)
def test_bad_arguments_are_errors(space, call, code):
    with pytest.raises(psycopg2.Error) as caught:
        space.db.execute(f"SELECT coa.{call}")
    assert caught.value.pgcode == code


def test_a_text_column_is_read_live_as_the_caller(space):
    space.add_notes((1, "north", "The drum rattles."), (2, "south", "The drum leaks."), (3, "south", "All is well."))
    before = hits(space.south, "leaking drum")
    assert [hit[:3] for hit in before] == [("notes/2", 1, "The drum leaks.")]
    space.db.execute("INSERT INTO notes SELECT n, 'north', 'A leak.' FROM generate_series(4, 9) AS n")
    assert hits(space.south, "leaking drum") == before
    with pytest.raises(psycopg2.errors.UndefinedObject):
        space.south.execute("SELECT coa.document_text('notes/1')")
    with pytest.raises(psycopg2.errors.UndefinedObject):
        space.names("drum", space.south, documents="notes/1")
    assert space.names("drum", documents=["notes/1", "notes/3"]) == ["notes/1"]

    space.db.execute(
        "UPDATE notes SET body = 'A new leak.' WHERE id = 3; UPDATE notes SET archived = true WHERE id = 2"
    )
    space.db.execute("SELECT coa.set_filter('notes', 'not archived')")
    space.south.execute("SET default_transaction_read_only = on")
    assert space.names("leak", space.south) == ["notes/3"]
    assert space.south.value("SELECT coa.document_text('notes/3')") == "A new leak."

    space.db.execute("REVOKE SELECT ON notes FROM south; GRANT SELECT (id, tenant, archived) ON notes TO south")
    assert (space.names("leak", space.south), space.south.rows("TABLE coa.documents")) == ([], [])


def with_synonyms(text):
    return bag_of_words(text.lower().replace("automobile", "car"))


def test_vectors_join_in_and_follow_the_model(space, scripted_model):
    space.add("car", "The car stalls.")
    space.add("boat", "The boat sinks.")
    space.add("hidden", "An automobile.", roles="north")
    scripted_model.embed = with_synonyms
    scripted_model.register(space.db, "embedding")
    space.add("plane", "The plane flies.")
    space.wait_for_jobs()
    assert space.db.column("SELECT embedded_chunks FROM coa.documents") == [1] * 4
    assert space.names("automobile", space.south, mode="words") == []
    assert space.names("automobile", space.south)[0] == "car"
    assert "hidden" not in space.names("automobile", space.south, mode="vectors")
    assert space.names("automobile", documents="boat") == ["boat"]

    scripted_model.embed = lambda text: bag_of_words(text.lower().replace("automobile", "boat")) + [0]
    space.db.execute("BEGIN; SELECT coa.add_model('other', 'openai', %s, 'other-1')", [scripted_model.url("/v1")])
    space.db.execute("SELECT coa.use_model('other', 'embedding')")
    assert space.db.column("SELECT embedded_chunks FROM coa.documents") == [0] * 4
    space.db.execute("COMMIT")
    space.wait_for_jobs()
    assert space.names("automobile", space.south)[0] == "boat"

    scripted_model.embed, scripted_model.chat = None, failure(400)
    assert space.names("stall") == ["car"]
    assert "by words alone" in space.db.connection.notices[-1]


def test_rows_are_embedded_only_once_shared_and_found_only_while_readable(space, scripted_model):
    scripted_model.embed = with_synonyms
    space.add_notes((1, "north", "The car stalls."), (2, "south", "The car rusts."))
    scripted_model.register(space.db, "embedding")
    space.wait_for_jobs()
    assert not scripted_model.requests
    space.db.execute("SELECT coa.share_values('notes.body'), coa.refresh_documents()")
    assert space.names("automobile", space.south) == ["notes/2"]
    assert [hit[5] > 0 for hit in hits(space.south, "rusts")] == [True]
    space.db.execute("UPDATE notes SET body = 'Redacted.' WHERE id = 2")
    assert space.names("automobile", space.south) == []


def test_pgvector_indexes_what_the_scan_would_find(space, scripted_model):
    if not space.db.rows("SELECT FROM pg_available_extensions WHERE name = 'vector'"):
        pytest.skip("this server has no pgvector")
    space.add("parts.md", "".join(f"# Part{n}\n\nIt fits kind{n % 17} and size{n % 19}.\n" for n in range(300)))
    scripted_model.register(space.db, "embedding")
    space.wait_for_jobs()
    query = "SELECT chunk FROM coa.search('part77 fits kind9 and size1', 1, '{\"mode\": \"vectors\"}')"
    assert space.south.column(query) == [78]

    space.db.execute("CREATE SCHEMA vectors; CREATE EXTENSION vector SCHEMA vectors; SELECT coa.refresh_documents()")
    space.south.execute("BEGIN")
    assert space.south.column(query) == [78]
    scans = (
        "SELECT pg_stat_get_xact_numscans(c.oid) FROM pg_class AS c, pg_am AS m WHERE m.oid = relam AND amname = 'hnsw'"
    )
    assert space.south.column(scans) == [1]
    space.south.execute("COMMIT")
    space.db.execute("BEGIN; SELECT coa.drop_document(name) FROM coa.documents")
    assert space.db.column(scans) == []
    space.db.execute("ROLLBACK; DROP EXTENSION vector CASCADE")
    assert space.south.column(query) == [78]


def test_documents_survive_a_dump(database, space, new_database):
    space.add("open", "The pump leaks.")
    space.add("closed", "The pump is sold.", roles="legal")
    copy = new_database(extension=False)
    copy.psql(stdin=database.dump("-n", "coa", "-e", "coa"))
    for role in ("north", "south"):
        assert hits(copy.connect(role), "pump") == hits(getattr(space, role), "pump")
    copy.execute("SELECT coa.add_document('later', 'A pump.'), coa.drop_document('open')")
    assert copy.connect("north").column("SELECT document FROM coa.search('pump')") == ["later"]
