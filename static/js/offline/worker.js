// On HTTPS, shows a campaign's pocket page at any of its addresses while the server is away. It keeps nothing itself.

const TIMEOUT_MS = 3000;
const NO_SERVER_BEHIND_THE_PROXY = [502, 504];

const pause = () => new Promise((resolve) => setTimeout(resolve, TIMEOUT_MS));
const isAway = (reply) => !reply || NO_SERVER_BEHIND_THE_PROXY.includes(reply.status);

// A computer that is off does not refuse: it says nothing, for a minute or more. But a page may also just be slow.
async function answerOrSilence(answer) {
  const first = await Promise.race([answer, pause()]);
  if (first !== undefined) return first;
  const health = fetch("/health", { cache: "no-store" }).catch(() => null);
  return Promise.race([answer, Promise.race([health, pause()]).then((reply) => (isAway(reply) ? null : answer))]);
}

// Unlike the browser's own cache, this one lets nothing expire.
async function unexpired(address) {
  const cache = await caches.open("pockets");
  const copy = await cache.match(address, { ignoreVary: true });
  if (!copy) return undefined;
  const life = 1000 * copy.headers.get("Cache-Control").match(/max-age=(\d+)/)?.[1];
  if (Date.now() < Date.parse(copy.headers.get("Date")) + life) return copy;
  await cache.delete(address, { ignoreVary: true });
}

async function pageOrPocket(request) {
  const asked = fetch(request);
  const reply = await answerOrSilence(asked.catch(() => null));
  if (!isAway(reply)) return reply;
  const slug = new URL(request.url).pathname.split("/")[2];
  return (await unexpired(`/c/${slug}/pocket/`)) ?? asked;
}

addEventListener("install", () => skipWaiting());
addEventListener("fetch", (event) => {
  if (event.request.mode === "navigate" && event.request.method === "GET") event.respondWith(pageOrPocket(event.request));
});
