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
      `SELECT run FROM manufacturer.lots, coa.propose_action('hold_lot', ARRAY['lots/' || id]) WHERE lot_number = '${number ?? ""}'`,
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
});

test("shows a reader only actions, and none that are not its business", async ({ open }) => {
  const page = await open(DEALER, "manufacturer/review/findings");
  await expect(page.getByRole("heading", { name: "No action awaits approval" })).toBeVisible();
  await expect(page.getByText("are for stewards")).toBeVisible();
  await expect(page.getByRole("link", { name: "Findings" })).toHaveCount(0);
  await expect(page.getByRole("table")).toHaveCount(0);
});
