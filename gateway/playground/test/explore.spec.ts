import { expect, type Page } from "@playwright/test";
import { sql } from "./database";
import { ask, button, DEALER, openTab, STEWARD, test } from "./fixtures";

async function write(page: Page, query: string): Promise<void> {
  await page.getByRole("textbox", { name: "SPARQL query" }).press("Control+A");
  await page.keyboard.press("Backspace");
  await page.keyboard.insertText(query);
}

async function run(page: Page, query: string): Promise<void> {
  await write(page, query);
  await page.keyboard.press("Control+Enter");
}

test("finds a class by a Korean synonym, and makes one of its rows the context of a question", async ({ open }) => {
  const page = await open(DEALER, "manufacturer/explore");
  await page.getByLabel("Search the ontology").fill("대리점");
  await page.keyboard.press("Enter");
  const detail = page.getByRole("complementary", { name: "About Dealer" });
  await expect(detail).toContainText("sells and repairs");
  await expect(detail.locator(".chip")).toHaveText([sql("SELECT name FROM manufacturer.dealers WHERE id = 1")]);

  const steward = await open(STEWARD, "manufacturer/explore/ontology/:Dealer");
  const name = sql("SELECT name FROM manufacturer.dealers WHERE id = 2");
  await steward.getByLabel("Find by name").fill(name);
  await button(steward, name).click();
  await expect(steward.locator(".composer .chip")).toContainText(name);
  const turn = await ask(steward, "claim count for this dealer");
  await expect(turn.getByRole("cell")).toHaveText(
    sql("SELECT count(*) FROM manufacturer.warranty_claims WHERE dealer_id = 2"),
  );

  // Neither its key nor its foreign key tells a person which kiosk it is.
  await steward.goto("/#/world/explore/ontology/:Kiosk");
  await expect(steward.getByRole("complementary", { name: "About Kiosk" }).locator(".chip")).toHaveText([
    "K-1",
    "K-2",
    "K-3",
  ]);
});

test("draws a part of 1,000 classes, and moves on a search or a click", async ({ open }) => {
  const page = await open(STEWARD, "wide/explore");
  await expect(page.getByRole("img", { name: "40 of 1,000 classes, around Kind1" })).toBeVisible();
  await page.getByLabel("Search the ontology").fill("종류 777");
  await page.keyboard.press("Enter");
  const graph = page.getByRole("img", { name: "around Kind777" });
  await expect(graph.locator("canvas").first()).toBeVisible();

  // Cytoscape keeps itself on its container.
  interface Host {
    _cyreg: { cy: cytoscape.Core };
  }
  const place = () =>
    graph.evaluate((host) =>
      (host as unknown as Host)._cyreg.cy.nodes("[label = 'Kind388']").first().renderedPosition(),
    );
  // The drawing is fitted to its box before the next frame.
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  await graph.click({ position: await place() });
  await expect(page.getByRole("complementary", { name: "About Kind388" })).toBeVisible();
});

test("completes SPARQL from the ontology, and runs it with the role's rights", async ({ open }) => {
  for (const role of [STEWARD, DEALER]) {
    const page = await open(role, "manufacturer/explore/sparql");
    await write(page, "SELECT (COUNT(*) AS ?n) { ?c a :Warr");
    await page.keyboard.type("a");
    await page.getByRole("option", { name: ":WarrantyClaim" }).click();
    await page.keyboard.type(" ; :s");
    await expect(page.locator(".cm-completionLabel").first()).toHaveText(":shipment");
    await page.keyboard.type("hipment ?s }");
    await button(page, "Run").click();
    const count = Number(sql(`SET ROLE ${role}`, "SELECT count(*) FROM manufacturer.warranty_claims"));
    await expect(page.getByRole("cell")).toHaveText(count.toLocaleString("en"));
    await expect(await openTab(page, "SQL")).toContainText("warranty_claims");
  }
});

test("shows coa's hint for a wrong query, pages long results, and draws triples", async ({ open }) => {
  const page = await open(STEWARD, "manufacturer/explore/sparql");
  await run(page, "SELECT * { ?x a :Deeler }");
  await expect(page.getByRole("alert")).toContainText(/Hint: .*Dealer/);
  await run(page, "SELECT ?id { ?c a :WarrantyClaim ; :id ?id } ORDER BY ?id LIMIT 120");
  await button(page, "Next page").click();
  await expect(page.getByRole("cell").first()).toHaveText("51");
  await run(page, "ASK { ?x a :Dealer }");
  await expect(page.getByRole("cell")).toHaveText("true");
  await run(page, "# Select nothing.\nCONSTRUCT WHERE { <lots/1> :product ?product }");
  const graph = await openTab(page, "Graph");
  await expect(graph.getByRole("img", { name: "2 entities" })).toBeVisible();
  await graph.getByLabel("Entity to ask about").selectOption("lots/1");
  await page.getByRole("link", { name: "Ask" }).click();
  await expect(page.locator(".composer .chip")).toHaveText("“This” means lots/1");
});

test("explores a metric by period, group and filter, for each role", async ({ open }) => {
  for (const role of [STEWARD, DEALER]) {
    const page = await open(role, "manufacturer/explore/metrics/claim_count");
    await expect(page.locator(".mark-line path")).toHaveCount(1);
    await page.getByLabel("Group by").selectOption("warranty_claims.status");
    await expect(page.locator(".mark-line path")).toHaveCount(3);
    await page.getByLabel("Compare with").selectOption("Claim amount");
    await expect(page.locator(".chart")).toHaveCount(2);
    await button(page, "Remove Claim amount").click();
    await page.getByLabel("Period").selectOption("All time");

    await page.getByLabel("Filter").fill("warranty_claims.amont > 100");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("alert")).toContainText("amount");
    await page.getByLabel("Filter").fill("warranty_claims.status = 'D'");
    await page.keyboard.press("Enter");
    const denied = sql(`SET ROLE ${role}`, "SELECT count(*) FROM manufacturer.warranty_claims WHERE status = 'D'");
    await expect(page.getByRole("cell")).toHaveText(["D", denied]);
  }
});
