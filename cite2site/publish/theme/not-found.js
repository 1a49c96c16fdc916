// Leads from a name in another case to its page, and otherwise points the links at the site, wherever it is hosted.
(async () => {
  const parts = location.pathname.split("/").filter((part) => part && part !== "index.html");
  const exists = (path) => fetch(path, { method: "HEAD" }).then((response) => response.ok, () => false);
  const folder = (depth) => `/${parts.slice(0, depth).map((part) => `${part}/`).join("")}`;

  let depth = Math.min(parts.length, 8);
  while (depth >= 0 && !(await exists(`${folder(depth)}data/search.json`))) depth--;
  if (depth < 0) return;
  const root = folder(depth);
  const built = document.querySelector(".home").getAttribute("href");
  for (const link of document.querySelectorAll("header a")) link.href = root + link.getAttribute("href").slice(built.length);
  document.querySelector("form").action = `${root}search/`;

  // Handles have a page in lower case, and IDs and keys are in upper case.
  const rest = parts.slice(depth);
  if (!rest.length) return;
  const [list, name] = [rest[0].toLowerCase(), rest.at(-1)];
  const tries = [rest.join("/").toLowerCase()];
  if (rest.length === 2) tries.push(`${list}/${name.toUpperCase()}`);
  if (rest.length === 1 || list === "citations" || list === "handles") {
    tries.push(`handles/${name.toLowerCase()}`, `citations/${name.toUpperCase()}`);
  }
  for (const path of new Set(tries)) {
    if (await exists(`${root}${path}/index.html`) && `${root}${path}/` !== location.pathname) {
      return location.replace(`${root}${path}/${location.search}${location.hash}`);
    }
  }

  // An address ends in a hash where its name had to be simplified.
  const typed = new URLSearchParams(`q=${name}`).get("q");
  const words = /--[0-9a-f]{16}$/.test(typed) ? typed.slice(0, -18).replaceAll("-", " ") : typed;
  const link = document.createElement("a");
  Object.assign(link, { href: `${root}search/?${new URLSearchParams({ q: words })}`, textContent: `Search for “${words}”` });
  document.getElementById("instead").replaceChildren(link, ", or try one of the lists above.");
})();
