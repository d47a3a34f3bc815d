// Requests to the server. A refusal becomes an error that holds the server's sentence.

export class Refusal extends Error {}

export function address(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== null && value !== undefined);
  return `/api/${path}${given.length ? `?${new URLSearchParams(given)}` : ""}`;
}

export async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Refusal("The server does not answer. Start it again with whyfore serve, and this page will carry on.");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Refusal(error ?? "The server met a fault. Its terminal has more.");
}

export const get = async (path, query) => (await request(address(path, query))).json();

export async function post(path, body) {
  const options = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  return (await request(address(path), options)).json();
}

export const upload = async (file) =>
  (await request(address("files", { name: file.name }), { method: "POST", body: file })).json();

/** `work`, one run at a time. Calls made meanwhile become one more run, so the last word is always the latest. */
export function inTurn(work) {
  let running = null;
  let again = false;
  async function loop() {
    try {
      do {
        again = false;
        await work();
      } while (again);
    } finally {
      running = null;
    }
  }
  return () => {
    again = true;
    return (running ??= loop());
  };
}
