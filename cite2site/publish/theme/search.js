// Every word of the query must stand in an entry. Text is only ever set as text.
const MOST = 100;
const box = document.querySelector("input[name=q]");
const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function show(entries) {
  const words = fold(box.value).split(/\s+/).filter(Boolean);
  const found = words.length ? entries.filter((entry) => words.every((word) => entry.folded.includes(word))) : [];
  const inTitle = (entry) => words.filter((word) => fold(entry.title).includes(word)).length;
  const best = found.map((entry) => [inTitle(entry), entry]).sort((a, b) => b[0] - a[0]).slice(0, MOST);
  document.getElementById("results").replaceChildren(...best.map(([, { url, title, kind, rest }]) => {
    const item = element("li");
    item.append(
      element("a", { href: `../${url}`, textContent: title }),
      element("span", { className: `badge ${kind}`, textContent: kind }),
      element("small", { textContent: rest.length > 240 ? `${rest.slice(0, 240)}…` : rest }),
    );
    return item;
  }));
  const more = found.length > MOST ? `, of which the first ${MOST} are shown` : "";
  document.getElementById("found").textContent =
    words.length ? `${found.length} result${found.length === 1 ? "" : "s"}${more}.` : "Type in the search box above.";
}

box.value = new URLSearchParams(location.search).get("q") ?? "";
box.focus();
fetch("../data/search.json")
  .then((response) => response.json())
  .then((rows) => {
    const entries = rows.map(([url, title, kind, rest]) => ({ url, title, kind, rest, folded: fold(`${title} ${kind} ${rest}`) }));
    box.addEventListener("input", () => show(entries));
    show(entries);
  })
  .catch(() => {
    document.getElementById("found").textContent = "The index could not be loaded. Search needs the site to be served.";
  });
