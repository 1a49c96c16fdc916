/**
 * The text that the page shows, as bare HTML that is cut at the two ends of the selection.
 * It is sent into the page to run, so it can use nothing from outside itself.
 */
export function capturePage() {
  const LEFT_OUT = new Set(
    "audio canvas datalist defs desc iframe input metadata noscript object rp rt script select style template textarea title video".split(" "),
  );
  const INLINE_BOXES = /^(button|dd|div|dt|h\d|li|p)$/;
  const FORMULA_ATTRIBUTES = ["close", "display", "linethickness", "mathvariant", "open", "separators"];
  const extents = new Map(); // for each node that was looked at: where its HTML begins and ends
  const shadowRoots = [];
  let html = "";

  const escaped = (text) => text.toWellFormed().replace(/[&<"]/g, (char) => `&#${char.charCodeAt(0)};`);

  function isSeen(element, style) {
    if (LEFT_OUT.has(element.localName) || style.display === "none" || style.opacity === "0") return false;
    if (style.contentVisibility === "hidden") return false;
    if (style.display === "contents" || style.display === "inline" || element === document.body) return true;
    // Text for screen readers is clipped away, or put far to the left.
    const box = element.getBoundingClientRect();
    if ((box.width <= 1 && style.overflowX !== "visible") || (box.height <= 1 && style.overflowY !== "visible")) return false;
    return !(style.position === "absolute" && parseFloat(style.left) < -900 && box.right < 0);
  }

  function tagFor(element, style) {
    if (element.localName === "pre") return "pre";
    if (element.localName === "sup" || style.verticalAlign === "super") return "sup";
    if (element.localName === "sub" || style.verticalAlign === "sub") return "sub";
    if (style.display.startsWith("inline-")) return INLINE_BOXES.test(element.localName) ? "div" : null;
    return /^(inline|contents|ruby)/.test(style.display) ? null : "div";
  }

  function childrenOf(element) {
    const root = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
    if (root) {
      shadowRoots.push(root);
      return root.childNodes;
    }
    if (element.localName === "details" && !element.open) return element.querySelectorAll(":scope > summary");
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return assigned.length ? assigned : element.childNodes;
  }

  function formula(node) {
    if (node instanceof Text) return escaped(node.data);
    if (!(node instanceof MathMLElement) || !/^(m[a-z]+|semantics|none)$/.test(node.localName)) return "";
    const attributes = FORMULA_ATTRIBUTES.filter((name) => node.hasAttribute(name))
      .map((name) => ` ${name}="${escaped(node.getAttribute(name))}"`)
      .join("");
    return `<${node.localName}${attributes}>${[...node.childNodes].map(formula).join("")}</${node.localName}>`;
  }

  function visit(node, textIsSeen) {
    const start = html.length;
    if (node instanceof Text) {
      html += textIsSeen ? escaped(node.data) : "";
    } else if (node instanceof Element) {
      const style = getComputedStyle(node);
      if (isSeen(node, style)) write(node, style);
    }
    extents.set(node, [start, html.length]);
  }

  function write(element, style) {
    const textIsSeen = style.visibility === "visible" && style.fontSize !== "0px";
    if (element.localName === "br") {
      html += "<br>";
    } else if (element instanceof MathMLElement) {
      html += textIsSeen ? formula(element) : "";
    } else {
      const tag = tagFor(element, style);
      if (tag) html += `<${tag}>`;
      for (const child of childrenOf(element)) visit(child, textIsSeen);
      if (tag) html += `</${tag}>`;
    }
  }

  /** Where an end of the selection falls. One inside a formula takes in all of it. */
  function position(container, offset, isEnd) {
    if (container instanceof Text && extents.has(container)) {
      const [start, end] = extents.get(container);
      return Math.min(end, start + escaped(container.data.slice(0, offset)).length);
    }
    const children = [...container.childNodes];
    const next = children.slice(offset).find((child) => extents.has(child));
    const previous = children.slice(0, offset).findLast((child) => extents.has(child));
    if (next || previous) return next ? extents.get(next)[0] : extents.get(previous)[1];
    let holder = container;
    while (holder && !extents.has(holder)) holder = holder.parentNode ?? holder.host;
    return holder ? extents.get(holder)[isEnd ? 1 : 0] : 0;
  }

  visit(document.body ?? document.documentElement, true);
  const [range] = getSelection().getComposedRanges({ shadowRoots });
  const start = range ? position(range.startContainer, range.startOffset, false) : 0;
  const end = range && !range.collapsed ? Math.max(start, position(range.endContainer, range.endOffset, true)) : start;
  const capture = { before: html.slice(0, start), selected: html.slice(start, end), after: html.slice(end) };
  return { url: location.href, capture };
}
