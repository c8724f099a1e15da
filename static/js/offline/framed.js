// WebKit opens a page from its cache only if it came there as a page, and not by fetch(). So it is loaded in a frame.
// Not in the others: Chromium keeps a frame's copy apart, where no bookmark finds it and signing out would leave it.

export const isWebKit = "webkitConvertPointFromNodeToPage" in window;

export async function keepByFrame(address, version, signal) {
  const frame = Object.assign(document.createElement("iframe"), { src: address, hidden: true });
  frame.sandbox = "allow-same-origin";

  const versionAfter = (loading) =>
    new Promise((resolve, reject) => {
      signal.addEventListener("abort", reject);
      frame.onload = () => resolve(frame.contentDocument?.body.dataset.version);
      loading();
    });

  try {
    let kept = await versionAfter(() => document.body.append(frame));
    if (kept !== version) kept = await versionAfter(() => frame.contentWindow.location.reload());
    if (!kept) throw new Error("That is not the pocket page.");
  } finally {
    frame.remove();
  }
}
