// Fits each embedded frame to its content. See frame-height.js for the frame's side.
// It runs on other people's sites, at an address that must never change.

(() => {
  const findFrames = () => document.querySelectorAll("iframe[data-chargewiki]");

  addEventListener("message", ({ source, data }) => {
    if (!Number.isFinite(data?.chargewikiHeight)) return;
    for (const frame of findFrames()) {
      if (frame.contentWindow === source) frame.style.height = `${data.chargewikiHeight}px`;
    }
  });

  // A frame may have reported its height before this script arrived.
  for (const frame of findFrames()) {
    frame.contentWindow?.postMessage("chargewikiHeight?", "*");
  }
})();
