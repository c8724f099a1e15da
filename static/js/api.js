// Sends the forms of the page for trying the API, and shows each reply under its form.

const token = document.getElementById("token");

function call(address, options = {}) {
  return fetch(address, { ...options, headers: { Authorization: `Bearer ${token.value.trim()}`, "Content-Type": "application/json" } });
}

function addressOf(form) {
  const query = new URLSearchParams([...new FormData(form)].filter(([name, value]) => value && name !== "slug"));
  const path = form.dataset.path.replace("{slug}", () => encodeURIComponent(form.elements.slug.value));
  return String(query) ? `${path}?${query}` : path;
}

async function send(form) {
  const [status, reply] = [form.querySelector(".answer"), form.querySelector("pre")];
  const { method } = form.dataset;
  const address = addressOf(form);
  reply.hidden = true;
  try {
    const response = await call(address, { method, body: form.querySelector("textarea")?.value });
    reply.textContent = JSON.stringify(await response.json(), null, 2);
    reply.hidden = false;
    status.textContent = `${method} ${address} answered ${response.status}.`;
  } catch {
    status.textContent = "The API gave no answer. Check the token, the slug and the connection.";
  }
}

async function fillInSlugs() {
  const response = await call("/api/campaigns").catch(() => null);
  if (!response?.ok) return;
  const [{ slug }] = await response.json();
  for (const field of document.getElementsByName("slug")) field.value = slug;
}

token.addEventListener("change", fillInSlugs);

for (const form of document.querySelectorAll("form[data-path]")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    send(form);
  });
}
