// After something is recorded in place, fetch the page again and swap its changing parts.

document.addEventListener("recorded", async () => {
  const response = await fetch(location.href);
  if (!response.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const focused = document.activeElement?.id;
  for (const region of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(region.id);
    if (!fresh) continue;
    region.replaceWith(fresh);
    htmx.process(fresh);
  }
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
});
