import { cite, read } from "./native.js";

chrome.runtime.onInstalled.addListener(async () => {
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({
    id: "cite",
    title: "Cite with C2S",
    contexts: ["selection"],
    documentUrlPatterns: ["http://*/*", "https://*/*"],
  });
});

chrome.contextMenus.onClicked.addListener(async (info, tab) => {
  let text = "✓";
  let title;
  try {
    title = await cite(await read(tab.id, info.frameId));
  } catch (error) {
    [text, title] = ["!", error.message];
  }
  // The popup reads the outcome from the badge, which also stays in sight if the popup cannot open.
  await chrome.action.setTitle({ tabId: tab.id, title });
  await chrome.action.setBadgeBackgroundColor({ tabId: tab.id, color: text === "!" ? "#b3261e" : "#17692f" });
  await chrome.action.setBadgeText({ tabId: tab.id, text });
  await chrome.action.openPopup({ windowId: tab.windowId }).catch(() => {});
});
