// Starts `c2s lsp`, draws its marks and shows its questions. Every decision is the server's.
const fs = require("fs");
const path = require("path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const { window } = vscode;
const marks = new Map(); // by URI
let client;

const setContext = (key, value) => vscode.commands.executeCommand("setContext", `c2s.${key}`, value);
const marksOf = (editor) => marks.get(editor?.document.uri.toString()) ?? [];
const fails = (mark) => mark.status !== "resolved";

function shade(colour) {
  return window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor(colour),
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
}

function updateMenu() {
  const editor = window.activeTextEditor;
  const here = marksOf(editor).filter((mark) => mark.range.intersection(editor.selection));
  const selected = editor && !editor.selection.isEmpty;
  setContext("onCitation", here.length > 0);
  setContext("canAccept", here.some((mark) => mark.acceptable) || (selected && marksOf(editor).some(fails)));
}

// A code action brings its target. A menu or a key means the selection.
function executeCommand(command, args, next) {
  if (args[0]?.range || args[0]?.citation) return next(command, args);
  const editor = window.activeTextEditor;
  if (!editor) return undefined;
  const convert = client.code2ProtocolConverter;
  return next(command, [{ uri: convert.asUri(editor.document.uri), range: convert.asRange(editor.selection) }]);
}

// A notification would turn [words](command:...) in a cited file into a link.
function showMessage({ type, message }) {
  const show = [window.showErrorMessage, window.showWarningMessage][type - 1] ?? window.showInformationMessage;
  show(message.replaceAll("](", "]\u200b(").replaceAll("\n", " · "));
}

// A dialog, since a notification cuts long words short.
async function showMessageRequest({ message, actions }) {
  const [question, ...rest] = message.split("\n");
  const chosen = rest.length
    ? await window.showInformationMessage(question, { modal: true, detail: rest.join("\n") }, ...actions)
    : await window.showQuickPick(actions.map(({ title }) => ({ title, label: title })), { placeHolder: question });
  return chosen ? { title: chosen.title } : null;
}

// Windows would look for a bare name in the workspace first, which may be anyone's.
function located(command) {
  if (process.platform !== "win32" || path.basename(command) !== command) return command;
  const folders = (process.env.PATH ?? "").replaceAll('"', "").split(path.delimiter).filter(path.isAbsolute);
  const name = path.extname(command) ? command : `${command}.exe`;
  const found = folders.map((folder) => path.join(folder, name)).find((each) => fs.existsSync(each));
  if (!found) throw new Error(`${name} is not on the PATH. Set c2s.path.`);
  return found;
}

async function activate(context) {
  const holding = shade("diffEditor.insertedTextBackground");
  const failing = shade("diffEditor.removedTextBackground");
  const draw = () => {
    for (const editor of window.visibleTextEditors) {
      editor.setDecorations(holding, marksOf(editor).filter((mark) => !fails(mark)).map((mark) => mark.range));
      editor.setDecorations(failing, marksOf(editor).filter(fails).map((mark) => mark.range));
    }
    updateMenu();
  };

  const command = located(vscode.workspace.getConfiguration("c2s").get("path"));
  client = new LanguageClient("c2s", "Cite2Site", { command, args: ["lsp"] }, {
    documentSelector: [{ scheme: "file" }],
    initializationOptions: { input: true, marks: true },
    middleware: { executeCommand },
  });
  client.onRequest("c2s/input", async ({ prompt, value }) => (await window.showInputBox({ prompt, value })) ?? null);
  client.onRequest("window/showMessageRequest", showMessageRequest);
  client.onNotification("window/showMessage", showMessage);
  client.onNotification("c2s/marks", (sent) => {
    const convert = client.protocol2CodeConverter;
    const placed = sent.marks.map((mark) => ({ ...mark, range: convert.asRange(mark.range) }));
    marks.set(convert.asUri(sent.uri).toString(), placed);
    draw();
  });
  context.subscriptions.push(
    holding,
    failing,
    window.onDidChangeVisibleTextEditors(draw),
    window.onDidChangeActiveTextEditor(updateMenu),
    window.onDidChangeTextEditorSelection(updateMenu),
  );
  try {
    await client.start();
    setContext("running", true);
  } catch {
    const message = `Cite2Site could not start \`${command} lsp\`. Install it with its lsp extra, or set c2s.path.`;
    showMessage({ type: 1, message });
  }
}

module.exports = { activate, deactivate: () => (client?.isRunning() ? client.stop() : undefined) };
