import { expect } from "@playwright/test";
import { sql } from "./database";
import { ask, button, DEALER, STEWARD, test } from "./fixtures";

const APPROVER = "demo_quality_manager";
const MANUFACTURER = "SET coa.namespace = manufacturer";

test("promotes an action and proposes it from a question, which only a second person can approve", async ({ open }) => {
  const [shadowed, lot = "", other] = sql(
    "SELECT lot_number FROM manufacturer.lots WHERE status = 'N' ORDER BY id LIMIT 3",
  ).split("\n");
  const status = (number?: string) => sql(`SELECT status FROM manufacturer.lots WHERE lot_number = '${number ?? ""}'`);
  const propose = (number?: string) =>
    sql(
      MANUFACTURER,
      `SET SESSION AUTHORIZATION ${STEWARD}`,
      `SELECT run FROM manufacturer.lots, coa.propose_action('hold_lot', ARRAY['lots/' || id], options => '{"comment": "Two dealers complained"}') WHERE lot_number = '${number ?? ""}'`,
    );

  propose(shadowed);
  const approver = await open(APPROVER, "manufacturer/review/actions");
  const inShadow = approver.getByRole("table", { name: "In shadow" }).getByRole("row", { name: "hold_lot" });
  await button(inShadow, "Promote").click();
  await expect(approver.getByRole("alert")).toContainText("gate");
  await button(approver, "Mark right").click();
  await expect(inShadow).toContainText("1 decision, 100% right");
  await button(inShadow, "Promote").click();
  await expect(inShadow).toHaveCount(0);

  const proposer = await open(STEWARD, "manufacturer/ask");
  const turn = await ask(proposer, `put lot ${lot} on hold`);
  await button(turn, "Propose this action").click();
  await expect(turn.locator(".notice")).toContainText("awaits approval");
  await turn.getByRole("link", { name: "Run" }).click();
  await expect(proposer.getByText("Someone else must review what you proposed.")).toBeVisible();
  expect(status(lot)).toBe("N");

  propose(other);
  await approver.reload();
  await expect(approver.locator(".target").first()).toContainText(lot);
  await expect(approver.getByRole("article").last()).toContainText("Two dealers complained");
  for (const [verdict, outcome] of [
    ["Approve", "succeeded"],
    ["Reject", "rejected"],
  ] as const) {
    await button(approver.getByRole("article").first(), `${verdict}…`).click();
    await approver.getByLabel("Comment").fill("확인했습니다");
    await button(approver.getByRole("dialog"), verdict).click();
    await expect(approver.getByRole("table", { name: "Latest runs" })).toContainText(outcome);
  }
  expect([lot, other].map(status)).toEqual(["I", "N"]);

  // The approved run is a precedent, so the next one needs no approval.
  sql("REVOKE UPDATE (status) ON manufacturer.lots FROM demo_quality_system");
  await proposer.getByRole("link", { name: "Ask" }).click();
  const failing = await ask(proposer, `put lot ${other ?? ""} on hold`);
  await button(failing, "Propose this action").click();
  await expect(failing.locator(".notice")).toContainText("failed");
});

test("shows a held run to an approver who may not see why it is held", async ({ open }) => {
  sql(
    MANUFACTURER,
    `SELECT coa.define_action('{name: audit_lot, target: Lot, approver: demo_dealer_b, execute: {change: manual},
       irreversible: true, stop_conditions: ["ASK { [] :lot ?target }"], promotion_gate: {min_shadow_days: 0, min_samples: 0}}')`,
    "SELECT coa.promote_action('audit_lot')",
    `SET SESSION AUTHORIZATION ${STEWARD}`,
    "SELECT coa.propose_action('audit_lot', '{lots/9}')",
  );
  const card = (await open("demo_dealer_b", "manufacturer/review/actions")).getByRole("article");
  await expect(card).toContainText("audit_lot held");
  await expect(card).not.toContainText("Waits because");
});

test("shows a reader only actions, and none that are not its business", async ({ open }) => {
  const page = await open(DEALER, "manufacturer/review/findings");
  await expect(page.getByRole("heading", { name: "No action awaits approval" })).toBeVisible();
  await expect(page.getByText("are for stewards")).toBeVisible();
  await expect(page.getByRole("link", { name: "Findings" })).toHaveCount(0);
  await expect(page.getByRole("table")).toHaveCount(0);
});
