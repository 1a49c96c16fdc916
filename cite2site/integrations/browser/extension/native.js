import { capturePage } from "./capture.js";

/** The host's answer. A refusal is thrown, with its message and hint. */
export async function ask(message) {
  let answer;
  try {
    answer = await chrome.runtime.sendNativeMessage("cite2site", message);
  } catch (error) {
    throw new Error(`Cannot reach Cite2Site. Run \`c2s browser install\` in your project. (${error.message})`);
  }
  if (!answer.ok) throw new Error(`${answer.error.message} ${answer.error.hint}`.trim());
  return answer;
}

/** The URL and the capture of a tab, or of one of its frames. */
export async function read(tabId, frameId = 0) {
  let results;
  try {
    results = await chrome.scripting.executeScript({ target: { tabId, frameIds: [frameId] }, func: capturePage });
  } catch {
    throw new Error("The browser does not let Cite2Site read this. If it is a frame, open it in a tab of its own.");
  }
  if (!results[0]?.result) throw new Error("This page could not be captured.");
  return results[0].result;
}

export async function cite(page, handle = null) {
  const answer = await ask({ action: "cite", ...page, handle });
  return `${answer.existing ? "Already cited" : "Cited"} as ${answer.citation_id}.`;
}
