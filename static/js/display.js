// The TV display: full screen on request, kept awake, and with no link that could lead to the GM's own view.

const button = document.getElementById("full-screen");

function unlink() {
  document.querySelectorAll("main a").forEach((link) => ["href", "aria-label"].forEach((name) => link.removeAttribute(name)));
}

// Browsers offer this only over HTTPS and on the server's own computer.
const stayAwake = () => document.hidden || navigator.wakeLock?.request().catch(() => {});

button.hidden = !document.fullscreenEnabled;
button.addEventListener("click", () => document.documentElement.requestFullscreen());
document.addEventListener("live:updated", unlink);
document.addEventListener("visibilitychange", stayAwake);
unlink();
stayAwake();
