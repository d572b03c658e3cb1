import { spawn } from "node:child_process";
import { once } from "node:events";
import { type Browser, test as base, expect, type Locator, type Page, type ViewportSize } from "@playwright/test";
import { DATABASE, PASSWORD } from "./database";

export const STEWARD = "demo_headquarters";
export const DEALER = "demo_dealer_a";

interface Fixtures {
  /** Opens the page afresh at a route such as "manufacturer/ask", signed in as a role. */
  open: (role: string, route: string) => Promise<Page>;
  /** Blocks every query on a table, until the function that it gives is called. */
  lock: (table: string) => Promise<() => void>;
}

const baseURL = process.env.PLAYGROUND_URL ?? "";

async function signedInPage(browser: Browser, role: string, faults: string[]): Promise<Page> {
  const page = await browser.newPage({ baseURL });
  if (role) {
    const session = { data: { user: role, password: PASSWORD }, headers: { Origin: baseURL } };
    await expect(await page.request.post("/api/v1/session", session)).toBeOK();
  }
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(baseURL) || faults.push(request.url()));
  return page;
}

/** Every test fails on a script error, a breach of the content security policy or a request to another host. */
export const test = base.extend<Fixtures, { tabs: { pages: Map<string, Page>; faults: string[] } }>({
  // A role keeps its tab from test to test, and so its session, its process and the scripts compiled there.
  tabs: [
    async ({ browser }, provide) => {
      await provide({ pages: new Map(), faults: [] });
      await Promise.all(browser.contexts().map((context) => context.close()));
    },
    { scope: "worker" },
  ],

  open: async ({ browser, viewport, tabs: { pages, faults } }, provide) => {
    const used: Page[] = [];
    await provide(async (role, route) => {
      const page = pages.get(role) ?? (await signedInPage(browser, role, faults));
      pages.set(role, page);
      used.push(page);
      await page.setViewportSize(viewport as ViewportSize);
      await page.emulateMedia({ colorScheme: "light" });
      await page.goto(`/#/${route}`);
      return page;
    });
    await Promise.all(used.map((page) => page.goto("/health")));
    expect(faults.splice(0)).toEqual([]);
  },

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  lock: async ({}, provide) => {
    const holder = spawn("psql", ["--quiet", "--dbname", DATABASE]);
    await provide(async (table) => {
      holder.stdin.write(`BEGIN; LOCK ${table}; SELECT 'locked';\n`);
      await once(holder.stdout, "data");
      return () => holder.stdin.write("COMMIT;\n");
    });
    holder.stdin.end();
  },
});

/** Asks by keyboard, and returns the turn once it is answered. */
export async function ask(page: Page, question: string): Promise<Locator> {
  await page.getByRole("textbox", { name: "Question" }).fill(question);
  await page.keyboard.press("Enter");
  const turn = page.locator(".turn").last();
  await expect(turn.locator(".question")).toContainText(question);
  await expect(turn).toHaveAttribute("aria-busy", "false");
  return turn;
}

export function button(within: Page | Locator, name: string): Locator {
  return within.getByRole("button", { name, exact: true });
}

export async function openTab(within: Page | Locator, name: string): Promise<Locator> {
  await within.getByRole("tab", { name, exact: true }).click();
  return within.getByRole("tabpanel");
}
