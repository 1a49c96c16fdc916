// Every word of the query, and every phrase in quotation marks, must stand in an entry. Text is only ever set as text.
const MOST = 100;
const EXCERPT = 240;
const box = document.querySelector("input[name=q]");
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

// Case, accents and the shapes of quotation marks and dashes do not count.
const straighten = (text) => text.replace(/[‘’‚‛ʼ′‹›]/g, "'").replace(/[“”„‟″«»「」]/g, '"');
const foldLetters = (text) => straighten(text).normalize("NFKD").toLowerCase()
  .replace(/[\p{M}\p{Cf}"]/gu, "").replace(/[\p{Pd}−]/gu, "-").replaceAll("ς", "σ");
const fold = (text) => foldLetters(text).replace(/\s+/g, " ");

function termsOf(query) {
  const pieces = straighten(query).matchAll(/"([^"]*)"|(?<!\S)'(\S.*?)'(?!\S)|(\S+)/g);
  return [...pieces].map(([, double, single, word]) => {
    const term = fold(double ?? single ?? word).trim();
    return term.replace(/^['(]+|['.,;:!?)]+$/g, "") || term;
  }).filter(Boolean);
}

// The part of an entry's words around the first place that the query matches.
function excerpt(text, terms) {
  if (text.length <= EXCERPT) return text;
  const folded = fold(text);
  const at = Math.min(...terms.map((term) => folded.indexOf(term)).filter((index) => index >= 0));
  let [low, high] = [0, Number.isFinite(at) ? text.length : 0];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (fold(text.slice(0, middle)).length < at) low = middle + 1;
    else high = middle;
  }
  const from = Math.max(0, low - EXCERPT / 3);
  const space = text.indexOf(" ", from);
  const start = from && space >= 0 && space < low ? space + 1 : from;
  return `${start ? "…" : ""}${text.slice(start, start + EXCERPT)}${start + EXCERPT < text.length ? "…" : ""}`;
}

function show(entries) {
  const terms = termsOf(box.value);
  const found = terms.length ? entries.filter((entry) => terms.every((term) => entry.folded.includes(term))) : [];
  const inTitle = (entry) => terms.filter((term) => entry.foldedTitle.includes(term)).length;
  const best = found.map((entry) => [inTitle(entry), entry]).sort((a, b) => b[0] - a[0]).slice(0, MOST);
  document.getElementById("results").replaceChildren(...best.map(([, { url, title, kind, rest }]) => {
    const item = element("li");
    item.append(
      element("a", { href: `../${url}`, textContent: title }),
      element("span", { className: `badge ${kind}`, textContent: kind.replaceAll("_", " ") }),
      element("small", { textContent: excerpt(rest, terms) }),
    );
    return item;
  }));
  const more = found.length > MOST ? `, of which the first ${MOST} are shown` : "";
  document.getElementById("found").textContent =
    terms.length ? `${found.length} result${found.length === 1 ? "" : "s"}${more}.` : "Type in the search box above.";
}

box.value = new URLSearchParams(location.search).get("q") ?? "";
box.focus();
// So that Back and a reload return to the same results.
box.addEventListener("input", () => history.replaceState(null, "", `?${new URLSearchParams({ q: box.value })}`));
fetch("../data/search.json")
  .then((response) => response.json())
  .then((rows) => {
    const entries = rows.map(([url, title, kind, rest]) => (
      { url, title, kind, rest, foldedTitle: fold(title), folded: fold(`${title} · ${kind.replaceAll("_", " ")} · ${rest}`) }
    ));
    box.addEventListener("input", () => show(entries));
    show(entries);
  })
  .catch(() => {
    document.getElementById("found").textContent = "The index could not be loaded. Search needs the site to be served.";
  });
