import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { PASSWORD, sql } from "./database";
import { ask, button, DEALER, openTab, STEWARD, test } from "./fixtures";

const WAITING = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'";

test("answers each role from its own rows, with the reading, chart, table and SQL", async ({ open }) => {
  for (const role of [STEWARD, DEALER]) {
    const names = sql(`SET ROLE ${role}`, "SELECT DISTINCT region FROM manufacturer.dealers").split("\n");
    const turn = await ask(await open(role, "manufacturer/ask"), "지역별 클레임 건수는?");
    await expect(turn.locator(".reading")).toContainText("Read as");
    await expect(turn.locator(".mark-rect.role-mark path")).toHaveCount(role === STEWARD ? names.length : 0);
    const table = await openTab(turn, "Table");
    expect((await table.locator("td:first-child").allTextContents()).sort()).toEqual(names.sort());
    await turn.page().keyboard.press("ArrowRight");
    await expect(turn.getByRole("tabpanel", { name: "SQL" })).toContainText("warranty_claims");
    await expect(button(turn, "Save as verified")).toHaveCount(role === STEWARD ? 1 : 0);
  }
});

test("explains a change with a chart, a graph and passages that open from the text", async ({ open }) => {
  const page = await open(DEALER, "manufacturer/ask");
  const turn = await ask(page, "2026년 5월에 A딜러 클레임이 왜 늘었나?");
  await expect(turn.locator(".answer")).toContainText("L-2231");
  await expect(turn.locator(".mark-rect.role-mark path").first()).toBeVisible();
  await button(turn, "Source 1").first().click();
  await expect(turn.getByRole("blockquote").locator("mark").first()).toBeVisible();
  await expect(turn.getByRole("region", { name: "Sources" })).toContainText("QB-107");

  const graph = await openTab(turn, "Graph");
  await expect(graph.locator("canvas").first()).toBeVisible();
  await graph.getByLabel("Entity to ask about").selectOption("L-2231");
  await expect((await ask(page, "lot number of this lot")).getByRole("cell")).toHaveText("L-2231");
});

test("answers every question that it suggests", async ({ open }) => {
  const page = await open(DEALER, "manufacturer/ask");
  await expect(page.locator(".starters button")).toHaveCount(6);
  for (const question of await page.locator(".starters button").allTextContents()) {
    await page.getByRole("link", { name: "New conversation" }).click();
    await button(page.locator(".starters"), question).click();
    await expect(page.locator(".answer.answered"), question).toBeVisible();
  }
});

test("keeps a conversation for its own role, with follow-ups", async ({ open }) => {
  const page = await open(DEALER, "manufacturer/ask");
  await ask(page, "claim count this year");
  const followUp = await ask(page, "and last year?");
  const count = await followUp.getByRole("cell").innerText();

  await page.reload();
  await expect(page.locator(".question")).toHaveText(["claim count this year", "and last year?"]);
  await button(followUp, "Show the result").click();
  await expect(followUp.getByRole("cell")).toHaveText(count);

  const other = await open(STEWARD, new URL(page.url()).hash.slice(2));
  await expect(other.getByRole("heading", { name: "This conversation is not here" })).toBeVisible();

  const entry = page.getByRole("listitem").filter({ has: page.locator("[aria-current]") });
  await entry.hover();
  await button(entry, "Rename").click();
  await page.getByLabel("Title").fill("올해와 작년");
  await page.keyboard.press("Enter");
  await expect(entry).toHaveText("올해와 작년");
  await entry.hover();
  await button(entry, "Delete").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(page.getByRole("heading", { name: "Ask about manufacturer" })).toBeVisible();
  expect(sql(`SET ROLE ${DEALER}`, "SELECT count(*) FROM coa.conversations WHERE title = '올해와 작년'")).toBe("0");
});

test("carries the history itself where nothing can be stored", async ({ open }) => {
  sql(
    `CREATE ROLE visitor LOGIN PASSWORD '${PASSWORD}' IN ROLE ${STEWARD}`,
    "ALTER ROLE visitor SET default_transaction_read_only = on",
  );
  const page = await open("visitor", "world/ask");
  await ask(page, "gross takings");
  await expect((await ask(page, "only in China")).getByRole("cell")).toHaveText("1,200");
  await expect(page).toHaveURL(/ask$/);
  await page.getByRole("link", { name: "New conversation" }).click();
  await expect(page.locator(".turn")).toHaveCount(0);
});

test("shows steps while they happen, and stopping cancels the query", async ({ open, lock }) => {
  const page = await open(STEWARD, "world/ask");
  const unlock = await lock("world.stores");
  await page.getByLabel("Question").fill("gross takings");
  await page.keyboard.press("Enter");
  await expect(page.locator(".turn[aria-busy=true] .steps li").first()).toBeVisible();
  await expect.poll(() => sql(WAITING)).toBe("1");
  await page.keyboard.press("Escape");
  await expect.poll(() => sql(WAITING)).toBe("0");
  unlock();
  await button(page, "Ask again").click();
  await expect(page.getByRole("cell")).toHaveText("3,600");
});

test("offers choices as buttons, and says what it did not understand", async ({ open }) => {
  const page = await open(STEWARD, "world/ask");
  const choices = (await ask(page, "sales")).getByRole("group", { name: "Choices" }).getByRole("button");
  await expect(choices).toHaveCount(2);
  await choices.filter({ hasText: "net" }).click();
  await expect(page.getByRole("cell")).toHaveText("1,800");
  await expect((await ask(page, "gross takings on Mars")).locator(".no_answer")).toContainText("Mars");
});

test("does not send on the Enter that ends a Korean composition", async ({ open }) => {
  const page = await open(DEALER, "manufacturer/ask");
  const box = page.getByLabel("Question");
  await box.fill("클레임 건");
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Input.imeSetComposition", { text: "수", selectionStart: 1, selectionEnd: 1 });
  await devTools.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
  await devTools.send("Input.insertText", { text: "수" });
  await box.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await expect(box).toHaveValue("클레임 건수");
  await page.keyboard.press("Enter");
  await expect(page.locator(".question")).toHaveText(["클레임 건수"]);
});

test("keeps stored text as text and every digit, in the page and in CSV", async ({ open }) => {
  const page = await open(STEWARD, "world/ask");
  const turn = await ask(page, "body and amount of each note");
  const table = await openTab(turn, "Table");
  await button(table, "amount").click();
  await expect(table.getByRole("cell")).toHaveText([
    ...['쉼표, "따옴표"\n줄', "-5"],
    ...["null", "9,007,199,254,740,992"],
    ...['<img src=x onerror="document.title=1">', "9,007,199,254,740,993"],
    ...["=SUM(A1:A9)", "12,345,678,901,234,567,890.10"],
  ]);

  const [download] = await Promise.all([page.waitForEvent("download"), button(turn, "Download CSV").click()]);
  expect(readFileSync(await download.path(), "utf8").split("\r\n")).toEqual([
    '\uFEFF"body","amount"',
    '"<img src=x onerror=""document.title=1"">",9007199254740993',
    '"\'=SUM(A1:A9)",12345678901234567890.10',
    '"쉼표, ""따옴표""\n줄",-5',
    ",9007199254740992",
    "",
  ]);
});

test("maps coordinates, shapes and countries", async ({ open }) => {
  const page = await open(STEWARD, "world/ask");
  for (const [question, places] of [
    ["name, latitude and longitude of each store", 4],
    ["name and outline of each zone", 2],
    ["gross takings by country", 3],
  ] as const) {
    const map = await openTab(await ask(page, question), "Map");
    await expect(map.locator(".place[d^=M]")).toHaveCount(places);
    await expect(map).toContainText("1 row could not be placed");
    await expect(map).toContainText("Natural Earth");
  }
  const town = await ask(page, "plate number, lat and lon of each kiosk");
  await expect(town.locator(".map text")).toHaveText(["K-1", "K-2", "K-3"]);
  await expect(town).toContainText("About 5.7 km across");
});

test("saves a verified question, which then answers for another role", async ({ open }) => {
  const page = await open(STEWARD, "manufacturer/ask");
  await button(await ask(page, "how many dealers are there?"), "Save as verified").click();
  const dialog = page.getByRole("dialog");
  const query = await dialog.getByLabel("Query").inputValue();
  await dialog.getByLabel("Question").fill("Size of our network");
  await dialog.getByLabel("Query").fill("DELETE FROM dealers");
  await button(dialog, "Save").click();
  await expect(dialog.getByRole("alert")).toBeVisible();
  await dialog.getByLabel("Query").fill(query);
  await button(dialog, "Save").click();
  await expect(dialog).toBeHidden();

  const turn = await ask(await open(DEALER, "manufacturer/ask"), "size of our network");
  await expect(turn.getByRole("cell")).toHaveText("1");
});
