// The buttons of the page of tokens.
import { api, send } from "./api.js";
import { copy } from "./clipboard.js";
import { ask } from "./desk-dialog.js";
import { say } from "./desk-words.js";

const TOKENS = "/api/identity/tokens";

export async function createToken() {
  const create = ({ label, days }) => api(TOKENS, { method: "POST", json: { label, expires_in_days: Number(days) || null } });
  const created = await ask("token", {}, create);
  if (!created) return;
  const shown = { subject: created.token.label, fields: { secret: created.secret } };
  const copied = await ask("secret", shown, ({ secret }) => copy(secret).then(() => true));
  document.querySelector('[data-dialog="secret"] form').reset();
  return copied && say("token_copied");
}

export async function revokeToken({ id, label }) {
  const revoke = () => send(`${TOKENS}/${id}`, { method: "DELETE" });
  return (await ask("revoke", { subject: label || id }, revoke)) && say("token_revoked");
}
