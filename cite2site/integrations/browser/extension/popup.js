import { ask, cite, read } from "./native.js";

const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
const element = (id) => document.getElementById(id);
const copyOf = (id) => element(id).content.cloneNode(true);
let nextSkip = null;

function say(text, failed = false) {
  element("outcome").textContent = text;
  element("outcome").classList.toggle("failed", failed);
  if (text) element("outcome").scrollIntoView({ block: "nearest" });
}

/** Do one thing at a time, then list the citations from `skip` on. `work` may return what to say. */
async function act(work, skip = 0) {
  document.querySelector("main").ariaBusy = element("controls").disabled = true;
  try {
    say((await work()) ?? "");
    await list(skip);
  } catch (error) {
    say(error.message, true);
  }
  document.querySelector("main").ariaBusy = element("controls").disabled = false;
}

async function list(skip) {
  const answer = await ask({ action: "list", url: tab.url, skip });
  nextSkip = answer.next_skip;
  element("project").textContent = answer.project;
  if (!skip) element("citations").replaceChildren();
  element("citations").append(...answer.citations.map(entry));
  element("more").hidden = nextSkip === null;
  element("empty").hidden = element("citations").childElementCount > 0;
  element("recheck").hidden = !document.querySelector("li:not([data-status=retracted])");
}

function entry(citation) {
  const item = copyOf("citation").firstElementChild;
  const part = (name) => item.querySelector(`.${name}`);
  const change = (action, done, fields = () => ({})) =>
    act(async () => {
      await ask({ action, url: tab.url, citation_id: citation.citation_id, ...(await fields()) });
      return `${done} ${citation.citation_id}.`;
    });
  const retracted = citation.status === "retracted";

  item.dataset.status = part("status").textContent = citation.status;
  part("id").textContent = citation.citation_id;
  part("date").textContent = citation.checked_at ? `as of ${citation.checked_at.slice(0, 10)}` : "";
  part("words").textContent = citation.text ?? "(Its words are not kept on this machine.)";
  part("reason").textContent = citation.reason ? `${citation.reason[0].toUpperCase()}${citation.reason.slice(1)}.` : "";
  part("standing").textContent = retracted ? "Restore" : "Retract";
  part("standing").onclick = () => (retracted ? change("restore", "Restored") : change("retract", "Retracted"));

  const form = item.querySelector("form");
  form.handle.value = citation.preferred_handle ?? "";
  form.onsubmit = (event) => {
    event.preventDefault();
    change("rename", "Renamed", () => ({ handle: form.handle.value }));
  };

  for (const { text, token } of citation.candidates) {
    const offer = copyOf("candidate");
    offer.querySelector(".offer").textContent = text;
    offer.querySelector("button").onclick = () => change("accept-candidate", "Accepted for", () => ({ token }));
    part("candidates").append(offer);
  }
  if (!retracted && citation.status !== "resolved") {
    const button = Object.assign(document.createElement("button"), { textContent: "Accept selection" });
    button.onclick = () => change("accept-selection", "Accepted for", () => read(tab.id));
    part("candidates").append(button);
  }
  return item;
}

element("cite").onsubmit = (event) => {
  event.preventDefault();
  act(async () => {
    const said = await cite(await read(tab.id), event.target.handle.value.trim() || null);
    event.target.reset();
    return said;
  });
};
element("recheck").onclick = () =>
  act(async () => {
    await ask({ action: "recheck", ...(await read(tab.id)) });
    return "Rechecked against the page as it is now.";
  });
element("more").onclick = () => act(() => {}, nextSkip);

if (/^https?:/.test(tab?.url ?? "")) {
  const target = { tabId: tab.id };
  const [badge, title] = await Promise.all([chrome.action.getBadgeText(target), chrome.action.getTitle(target)]);
  await Promise.all([chrome.action.setBadgeText({ ...target, text: "" }), chrome.action.setTitle({ ...target, title: "" })]);
  await act(() => {});
  if (badge && !element("outcome").textContent) say(title, badge === "!");
} else {
  say("Only http and https pages can be cited here. Cite a file with `c2s cite-selection`.", true);
  document.querySelector("main").ariaBusy = false;
}
