"""The limits that an action meets as it runs."""

from action_support import AUTO
from capped import both_sides
from statements import action, array, call

UNGATED = {"min_shadow_days": 0, "min_samples": 0}


def define(capped, body, **rollback):
    declared = action(
        execute={"function": "s.act", "role": "worker"},
        rollback={"function": "s.act"} | rollback,
        ceiling_by_tier=AUTO,
        promotion_gate=UNGATED,
        time_box_seconds=600,
    )
    capped.session.execute(f"""
        CREATE ROLE worker; GRANT USAGE ON SCHEMA s TO worker; GRANT SELECT ON s.items TO worker;
        SELECT coa.grant_access('worker', 'reader');
        INSERT INTO s.items (id) SELECT generate_series(2, 1000);
        CREATE FUNCTION s.act(target jsonb, arguments jsonb) RETURNS text LANGUAGE plpgsql AS $$BEGIN {body}; END$$;
        {declared} SELECT coa.promote_action('act')""")


def errors(capped):
    return capped.session.column("SELECT error_code FROM coa.action_runs ORDER BY run")


@both_sides(65536, far=5000)
def test_results_kept_for_a_rollback(capped, size, fits):
    """One for each of the most targets."""
    define(capped, f"RETURN repeat('x', {size})", result_as="was")
    capped(call("propose_action", "act", array("items/@@", 1000)))
    assert errors(capped) == [None if fits else "54000"]
    if fits:
        assert capped("SELECT coa.rollback_action(run) FROM coa.action_runs") == [("rolled_back",)]


@both_sides(8, far=100)
def test_actions_that_set_off_one_another(capped, size, fits):
    next_item = "(target ->> 'id')::integer + 1"
    go_on = f"PERFORM coa.propose_action('act', ARRAY['items/' || {next_item}]) WHERE {next_item} <= {size}"
    define(capped, f"{go_on}; RETURN NULL")
    capped(call("propose_action", "act", "{items/1}"))
    assert errors(capped) == ([None] * size if fits else [None] * 8 + ["54001"])


@both_sides(2000, far=50000)
def test_reason_of_a_pause(capped, size, fits):
    capped(f"SELECT coa.pause_actions(repeat('x', {size}))", action())
    assert capped.session.column("SELECT length(paused) FROM coa.actions") == [size if fits else 2000]
