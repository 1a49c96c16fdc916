// Says when the preview is rebuilding, and reloads the page once there is a newer build.
(() => {
  const shown = document.currentScript.dataset.build;
  const notice = Object.assign(document.createElement("p"), { id: "preview", role: "status" });
  notice.style.cssText = "position: fixed; inset: auto 0 0; margin: 0; text-align: center; font-weight: 600; overflow-wrap: anywhere";
  document.body.append(notice);

  function say(words, tone) {
    notice.textContent = words;
    Object.assign(notice.style, { padding: words ? ".6rem 1rem" : 0, color: `var(--${tone})`, background: `var(--${tone}-wash)` });
  }

  // A browser opens only six connections to a host, so a tab that is out of sight gives up its own.
  let events;
  function listen() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource("/_preview/events");
    events.onerror = () => say("The preview has stopped. This page may be out of date.", "bad");
    events.onmessage = ({ data }) => {
      const { build, building, error } = JSON.parse(data);
      if (build !== shown) {
        events.close();
        location.reload();
      } else if (error) say(`This is the last good build. ${error}`, "bad");
      else say(building ? "Rebuilding…" : "", "warn");
    };
  }
  document.addEventListener("visibilitychange", listen);
  listen();
})();
