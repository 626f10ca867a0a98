// What follows the # never reaches the server. It is a ticket, or the lines that the person came for.

function useTicket(ticket) {
  const form = document.getElementById("by-ticket");
  history.replaceState(null, "", location.pathname + location.search);
  form.elements.ticket.value = ticket;
  form.hidden = false;
  document.getElementById("ways-in").hidden = true;
  if ("unasked" in form.dataset) form.submit();
}

function keepFragment() {
  const field = document.getElementById("by-key").elements.next;
  field.value = field.value.split("#")[0] + location.hash;
  const link = document.getElementById("by-issuer");
  if (link) link.search = new URLSearchParams({ next: field.value });
}

function readFragment() {
  const ticket = new URLSearchParams(location.hash.slice(1)).get("ticket");
  if (ticket) useTicket(ticket);
  else if (location.hash) keepFragment();
}

readFragment();
addEventListener("hashchange", () => {
  // The page that opened this tab can change its fragment.
  delete document.getElementById("by-ticket").dataset.unasked;
  readFragment();
});
