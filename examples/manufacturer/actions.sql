-- Two actions on lots. Run as a superuser, after semantics.sql. Headquarters proposes them, demo_quality_manager
-- approves, and demo_inspection reports events. Both start in shadow; the gate of hold_lot is low enough to pass
-- by hand.

\set ON_ERROR_STOP on
\encoding UTF8

BEGIN;
SET LOCAL coa.namespace = 'manufacturer';
SET LOCAL client_min_messages = warning;

SELECT format('CREATE ROLE %I', name)
FROM unnest('{demo_quality_system,demo_quality_manager,demo_inspection}'::text[]) AS name
WHERE to_regrole(name) IS NULL \gexec
GRANT demo_headquarters TO demo_quality_manager, demo_inspection;

-- The executor can change the status of a lot, and nothing else.
CREATE SCHEMA manufacturer_ops;
GRANT USAGE ON SCHEMA manufacturer, manufacturer_ops TO demo_quality_system;
GRANT SELECT, UPDATE (status) ON manufacturer.lots TO demo_quality_system;

CREATE FUNCTION manufacturer_ops.hold_lot(target_key jsonb, arguments jsonb) RETURNS void
LANGUAGE sql AS $$ UPDATE manufacturer.lots SET status = 'I' WHERE id = (target_key ->> 'id')::integer $$;

CREATE FUNCTION manufacturer_ops.release_lot(target_key jsonb, arguments jsonb) RETURNS void
LANGUAGE sql AS $$ UPDATE manufacturer.lots SET status = 'N' WHERE id = (target_key ->> 'id')::integer AND status = 'I' $$;

SELECT kind, name, status FROM coa.define_action($yaml$
object_types:
  - name: Lot
  - name: Shipment

link_types:
  - {name: shippedAs, from: Lot, to: Shipment, cardinality: one_to_many, property: ^lot}

actions:
  - name: hold_lot
    version: 1
    description: Puts lots under investigation, so that no more of their units are shipped
    synonyms: [quarantine, 보류, 격리]
    category: remediation
    trigger: {event: defect_reported}
    target: Lot
    parameters:
      reason: {type: string, required: false}
    preconditions:
      - ask: 'ASK { ?target :status "N" }'
        description: the lot must be normal
    expected_outcome: ['ASK { ?target :status "I" }']
    blast_radius: {max_targets: 10, max_rows: 200, links: [shippedAs]}
    execute: {function: manufacturer_ops.hold_lot, role: demo_quality_system}
    rollback: {function: manufacturer_ops.release_lot}
    promotion_gate: {min_shadow_days: 0, min_samples: 1}
    approver: demo_quality_manager
    ceiling_by_tier:
      # Not headquarters, which could then report an event to get round the approval.
      t0: {max_autonomy: auto, min_role: demo_inspection}
      t1: {max_autonomy: auto, min_role: demo_headquarters}
      t2: {max_autonomy: approval, min_role: demo_headquarters}

  - name: recall_lot
    version: 1
    description: Calls back every unit of a lot
    category: remediation
    target: Lot
    parameters:
      reason: {type: string, description: It is printed in the notice to dealers.}
    preconditions:
      - ask: 'ASK { ?target :status "I" }'
        description: the lot must be under investigation
    expected_outcome: ['ASK { ?target :status "R" }']
    blast_radius: {max_targets: 1, max_rows: 5000, links: [shippedAs, shippedAs/^shipment]}
    execute:
      change: manual
      role: demo_quality_system
      instructions: Send the notice to each dealer that received the lot, then set its status to R.
    irreversible: true
    approver: demo_quality_manager
    ceiling_by_tier:
      t1: {min_role: demo_headquarters}
      t2: {min_role: demo_headquarters}
$yaml$);

COMMIT;
