// Calls to the server. Each throws a Refusal whose message can be shown as it is.

export class Refusal extends Error {
  constructor(body) {
    super(body.message);
    this.body = body;
  }
}

export async function send(address, options) {
  let response;
  try {
    response = await fetch(address, options);
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Refusal({ error: "UNAVAILABLE", message: "The server cannot be reached. Try again shortly." });
  }
  if (response.ok) return response;
  const fallback = { error: "UNAVAILABLE", message: `The server answered ${response.status}. Try again shortly.` };
  throw Object.assign(new Refusal(await response.json().catch(() => fallback)), { status: response.status });
}

/** A REST operation, as the signed-in person. */
export async function call(operation, given) {
  return (await send(`/api/v1/${operation}`, { method: "POST", body: JSON.stringify(given) })).json();
}

/** Fills an element with HTML that a template has rendered. */
export async function fill(element, address, options) {
  element.ariaBusy = "true";
  try {
    element.innerHTML = await (await send(address, options)).text();
    element.dispatchEvent(new Event("filled", { bubbles: true }));
  } finally {
    if (!options?.signal?.aborted) element.ariaBusy = null;
  }
}
