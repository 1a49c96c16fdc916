(() => {
  // A theme with instant navigation runs this again on each page.
  if (window.c2sCards) return;
  window.c2sCards = true;
  let open = null, timer = 0, touched = false, returning = false;
  const markerOf = (event) => event.target.closest?.("a[data-c2s]");
  const inside = (node) => open && node && (open.card.contains(node) || open.marker.contains(node));

  function paperBehind(node) {
    for (; node; node = node.parentElement) {
      const colour = getComputedStyle(node).backgroundColor;
      if (colour.startsWith("rgb(")) return colour;
    }
    return "Canvas";
  }

  function place() {
    if (!open) return;
    const { card, marker } = open, at = marker.getBoundingClientRect(), gap = 8;
    const width = Math.min(document.documentElement.clientWidth, document.documentElement.offsetWidth);
    card.style.maxWidth = `${width - 2 * gap}px`;
    const below = innerHeight - at.bottom - 2 * gap, above = at.top - 2 * gap;
    const under = below >= card.scrollHeight || below >= above;
    card.style.maxHeight = `${under ? below : above}px`;
    card.style.top = `${under ? at.bottom + gap / 2 : at.top - gap / 2 - card.offsetHeight}px`;
    card.style.left = `${Math.max(gap, Math.min(at.left - 40, width - card.offsetWidth - gap))}px`;
  }

  function hide() {
    clearTimeout(timer);
    if (!open) return;
    const { card, marker } = open;
    open = null;
    marker.removeAttribute("aria-describedby");
    card.remove();
  }

  function show(marker) {
    clearTimeout(timer);
    if (open?.marker === marker) return;
    hide();
    // An excerpt of a page, as on a blog's index, has its markers and not their cards.
    const template = document.getElementById(`c2s-card-${marker.dataset.c2s}`);
    if (!template) return;
    const card = Object.assign(document.createElement("span"), { className: "c2s-card", id: "c2s-card" });
    card.setAttribute("role", "note");
    card.append(template.content.cloneNode(true));
    card.style.backgroundColor = paperBehind(marker);
    // Straight after its marker, so that Tab goes on into it.
    marker.parentElement.after(card);
    marker.setAttribute("aria-describedby", card.id);
    open = { card, marker };
    place();
  }

  addEventListener("pointerdown", (event) => {
    touched = event.pointerType !== "mouse";
    if (!inside(event.target)) hide();
  });
  addEventListener("pointerover", (event) => {
    if (event.pointerType !== "mouse") return;
    if (markerOf(event)) show(markerOf(event));
    else if (inside(event.target)) clearTimeout(timer);
    else if (open && !inside(document.activeElement)) {
      clearTimeout(timer);
      timer = setTimeout(hide, 250);
    }
  });
  addEventListener("focusin", (event) => {
    if (markerOf(event)?.matches(":focus-visible") && !returning) show(markerOf(event));
    else if (!inside(event.target)) hide();
  });
  addEventListener("click", (event) => {
    const marker = markerOf(event);
    if (marker && touched && event.detail) {
      // A finger cannot hover, so a tap opens the card, which has the link.
      event.preventDefault();
      event.stopPropagation();
      open?.marker === marker ? hide() : show(marker);
    } else if (event.target.closest?.("a[href]")) setTimeout(hide);
  }, true);
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !open) return;
    returning = true;
    if (inside(document.activeElement)) open.marker.focus();
    returning = false;
    hide();
  });
  addEventListener("scroll", place, { passive: true });
  addEventListener("resize", place);
})();
