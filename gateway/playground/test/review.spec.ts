import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect } from "@playwright/test";
import { sql } from "./database";
import { button, STEWARD, test } from "./fixtures";

const LEGACY = "SET coa.namespace = legacy";

test("approves, rejects and edits findings in bulk, and publishes them", async ({ open }) => {
  const page = await open(STEWARD, "legacy/review");
  const selected = page.getByRole("group", { name: "Selected findings" });
  const kind = (name: string) => page.getByRole("group", { name: "Kinds" }).getByRole("button", { name });
  const statuses = (of: string) =>
    sql(`SELECT DISTINCT status FROM coa.suggestions WHERE namespace = 'legacy' AND kind = '${of}'`);
  await expect(page.getByRole("row", { name: "ord_hdr (cust_no) -> legacy.cust_mst" })).toContainText(
    "values tried are in cust_mst",
  );

  await page.getByRole("checkbox", { name: "Select all" }).check();
  await kind("label").click();
  await button(selected, "Approve").click();
  await expect(kind("label")).toHaveCount(0);
  await kind("metric").click();
  await button(selected, "Reject").click();
  await expect(kind("metric")).toHaveCount(0);
  expect(["label", "metric", "filter"].map(statuses)).toEqual(["approved", "rejected", "pending"]);

  await page.getByRole("checkbox", { name: "Select all" }).uncheck();
  for (const name of ["description", "join legacy.ord_hdr (cust_no)", "rule legacy.ord_hdr.total_amt"]) {
    await page.getByRole("checkbox", { name: `Select ${name}` }).check();
  }
  await button(selected, "Edit").click();
  const dialog = page.getByRole("dialog");
  const approve = () => dialog.getByRole("button", { name: "Approve" }).click();
  await dialog.getByRole("textbox", { name: "Description" }).fill("우리 고객사");
  await approve();
  await dialog.getByLabel("Columns of ord_hdr").fill("payer_no");
  await approve();
  await dialog.getByRole("textbox", { name: /^Value/ }).fill("one");
  await approve();
  await expect(dialog.getByRole("alert")).toContainText("Invalid rule");
  await dialog.getByRole("textbox", { name: /^Value/ }).fill("1");
  await approve();
  await expect(dialog).toBeHidden();
  expect(sql("SELECT from_columns, status FROM coa.joins WHERE namespace = 'legacy' ORDER BY 1")).toBe(
    "{cust_no}|rejected\n{payer_no}|approved",
  );

  await page.getByRole("link", { name: "Proposals" }).click();
  await button(page, "New proposal").click();
  await expect(
    page.getByRole("table", { name: "Differences" }).locator("ins", { hasText: "우리 고객사" }),
  ).toBeVisible();
  await button(page, "Accept and publish").click();
  await expect(page.getByText("Version 2 is published.")).toBeVisible();
  expect(sql(LEGACY, "SELECT coa.export_ontology()")).toMatch(/sh:minInclusive "?1\b/);
});

test("lists drift, and follows a rename", async ({ open }) => {
  const page = await open(STEWARD, "legacy/review/drift");
  await expect(page.getByRole("heading", { name: "The sources match the ontology" })).toBeVisible();
  sql("ALTER TABLE legacy.cust_mst RENAME cust_nm TO title");
  await button(page, "Check again").click();
  await expect(page.getByRole("row", { name: "column renamed" })).toContainText(/renamed to title.*CustMst/);
  await button(page, "Follow the renames").click();
  await expect(page.getByRole("table", { name: "Differences" })).toContainText("title");
  await button(page, "Discard").click();
  await expect(page.getByRole("table", { name: "Proposals" })).not.toContainText("open");
});

test("publishes a proposal that breaks a metric only when told to", async ({ open }) => {
  sql(LEGACY, "SELECT coa.create_metric('last_day', 'max(ord_hdr.end_date)')", "SELECT coa.reject('ord_hdr.end_date')");
  const page = await open(STEWARD, `legacy/review/proposals/${sql(LEGACY, "SELECT coa.induce()")}`);
  await expect(page.getByRole("table", { name: "Errors" })).toContainText("last_day");
  await expect(button(page, "Accept and publish")).toHaveCount(0);
  await button(page, "Publish despite the errors…").click();
  await button(page.getByRole("dialog"), "Publish").click();
  await page.getByRole("table", { name: "Proposals" }).getByRole("link").first().click();
  await expect(page.getByRole("row", { name: "endDate" })).toContainText("removed");
  expect(sql("SELECT forced FROM coa.versions WHERE namespace = 'legacy' AND is_current")).toBe("t");
});

test("follows a job's progress, cancels it, and shows another's result", async ({ open }) => {
  const silentModel = createServer().listen(0, "127.0.0.1").unref();
  await once(silentModel, "listening");
  const url = `http://127.0.0.1:${(silentModel.address() as AddressInfo).port}/v1`;
  sql(LEGACY, `SELECT coa.add_model('silent', 'openai', '${url}', 'm'), coa.use_model('silent', 'chat')`);

  const page = await open(STEWARD, "legacy/review/jobs");
  await button(page, "Enrich with a model").click();
  const enrich = page.getByRole("row", { name: "enrich" });
  await expect(enrich).toContainText("words: 0 of 2");
  await button(enrich, "Cancel").click();
  await expect(enrich).toContainText("cancelled");
  await button(page, "Scan the sources").click();
  await expect(page.getByRole("row", { name: "scan" })).toContainText(/succeeded.*tables: 2/);
});
