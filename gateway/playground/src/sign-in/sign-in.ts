import { asProblem, request } from "../api/http";
import { applySavedTheme } from "../shell/theme";

const form = document.querySelector("form") as HTMLFormElement;
const button = form.querySelector("button") as HTMLButtonElement;
const alert = form.querySelector(".problem") as HTMLElement;
const password = form.elements.namedItem("password") as HTMLInputElement;

async function signIn(): Promise<void> {
  button.disabled = true;
  try {
    await request("POST", "/api/v1/session", { body: Object.fromEntries(new FormData(form)) });
    // Browsers carry the fragment through the redirect to this page, so a shared link still opens its screen.
    location.replace(`/${location.hash}`);
  } catch (error) {
    const { message, hint } = asProblem(error);
    alert.textContent = [message, hint].filter(Boolean).join("\n");
    alert.hidden = false;
    button.disabled = false;
    password.select();
  }
}

applySavedTheme();
form.addEventListener("submit", (event) => {
  event.preventDefault();
  void signIn();
});
