import { expect } from "@playwright/test";
import { PASSWORD } from "./database";
import { ask, button, DEALER, STEWARD, test } from "./fixtures";

test("signs in by keyboard, keeps the link that was followed, and signs out", async ({ open }) => {
  const page = await open("", "manufacturer/explore/metrics");
  await page.getByLabel("Role").fill("demo_dealer_b");
  await page.getByLabel("Password").fill("wrong");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("password");
  await page.keyboard.insertText(PASSWORD);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Claim amount" })).toBeVisible();
  await expect(page.getByRole("banner")).toContainText("demo_dealer_b");

  await button(page, "Sign out").click();
  await expect(page.getByRole("heading", { name: "Sign in to coa" })).toBeVisible();
  expect((await page.request.get("/assets/main.js")).status()).toBe(401);
});

test("offers a role only its own namespaces", async ({ open }) => {
  const page = await open(DEALER, "world/ask");
  await expect(page.getByRole("heading", { name: "cannot open “world”" })).toBeVisible();
  await expect(page.getByLabel("Namespace").getByRole("option")).toHaveText(["Choose a namespace", "manufacturer"]);
});

test("follows the system's theme, remembers another, and redraws the chart", async ({ open }) => {
  const page = await open(STEWARD, "manufacturer/explore/metrics");
  const line = page.locator(".mark-line path");
  await expect(line).toHaveAttribute("stroke", "rgb(20, 137, 127)");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(line).toHaveAttribute("stroke", "rgb(69, 184, 170)");
  await button(page, "Light theme").click();
  await expect(line).toHaveAttribute("stroke", "rgb(20, 137, 127)");
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(247, 247, 245)");
  await button(page, "Dark theme").click();
});

test("fits a phone on every screen", async ({ open }) => {
  const page = await open(STEWARD, "manufacturer/ask");
  await page.setViewportSize({ width: 360, height: 700 });
  const overflowing = () =>
    page
      .locator("html, .thread, .page, .split")
      .evaluateAll((all) => all.filter((box) => box.scrollWidth > box.clientWidth).length);
  await ask(page, "제품군별 클레임 건수");
  await expect(page.locator(".mark-rect path").first()).toBeVisible();
  expect(await overflowing()).toBe(0);
  const screens = { "explore/ontology/:Lot": ".terms", "explore/metrics": ".mark-line", "review/findings": ".listing" };
  for (const [route, content] of Object.entries(screens)) {
    await page.goto(`/#/manufacturer/${route}`);
    await expect(page.locator(content).last()).toBeVisible();
    expect(await overflowing(), route).toBe(0);
  }
});
