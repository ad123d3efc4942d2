/** The panel beside the code. It shows the card of the answer that was last in front. */
import { randomUUID } from "node:crypto";
import path from "node:path";
import * as vscode from "vscode";
import type { Cards } from "../cards";
import { cursorAt, openFile } from "../opening";
import type { Html } from "./html";
import type { Action } from "./parts";
import { cardView, noticeView, page } from "./view";

/** The actions that need the server. The panel carries out the others itself. */
export type Request = Exclude<Action, { kind: "open" }>;

export class CardPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private shownUri?: vscode.Uri;
  private readonly requests = new vscode.EventEmitter<[Request, vscode.Uri]>();
  private readonly subscriptions: vscode.Disposable;
  readonly onRequest = this.requests.event;

  constructor(
    private readonly root: vscode.Uri,
    private readonly cards: Cards,
  ) {
    this.subscriptions = vscode.Disposable.from(
      this.requests,
      cards.onDidChange(() => this.refresh()),
      vscode.window.onDidChangeActiveTextEditor(() => this.refresh()),
    );
  }

  /** The answer on the card, while the card has the focus. */
  get focusedUri(): vscode.Uri | undefined {
    return this.panel?.active ? this.shownUri : undefined;
  }

  show(uri: vscode.Uri, { focus }: { focus: boolean }): void {
    this.shownUri = uri;
    this.panel ??= this.create();
    this.panel.reveal(undefined, !focus);
    this.draw();
  }

  /** Open a file where it does not cover the card. */
  async openBeside(uri: vscode.Uri, selection?: vscode.Range): Promise<void> {
    const editors = vscode.window.visibleTextEditors.filter((editor) => editor.viewColumn !== undefined);
    const editor = editors.find((each) => each.document.uri.toString() === uri.toString()) ?? editors[0];
    const free = this.panel?.viewColumn === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One;
    await openFile(uri, { selection, viewColumn: editor?.viewColumn ?? free });
  }

  dispose(): void {
    this.panel?.dispose();
    this.subscriptions.dispose();
  }

  private create(): vscode.WebviewPanel {
    const media = vscode.Uri.joinPath(this.root, "media");
    const dist = vscode.Uri.joinPath(this.root, "dist");
    const panel = vscode.window.createWebviewPanel(
      "rubriclens.card",
      "Score Card",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableForms: false, enableFindWidget: true, localResourceRoots: [media, dist] },
    );
    panel.iconPath = vscode.Uri.joinPath(media, "icon.png");
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.onDidReceiveMessage((action: Action) => this.act(action));
    panel.webview.html = page({
      source: panel.webview.cspSource,
      nonce: randomUUID(),
      style: panel.webview.asWebviewUri(vscode.Uri.joinPath(media, "card.css")).toString(),
      script: panel.webview.asWebviewUri(vscode.Uri.joinPath(dist, "card.js")).toString(),
    });
    return panel;
  }

  private refresh(): void {
    const active = vscode.window.activeTextEditor?.document.uri;
    if (active && this.cards.of(active)) {
      this.shownUri = active;
    }
    this.draw();
  }

  private draw(): void {
    if (this.panel && this.shownUri) {
      void this.panel.webview.postMessage(this.view(this.shownUri).markup);
    }
  }

  private view(uri: vscode.Uri): Html {
    const entry = this.cards.of(uri);
    const running = this.cards.isRunning(uri);
    if (!entry) {
      return noticeView(this.cards.faultOf(uri) ?? (running ? "Running…" : "Open an answer to see its card."));
    }
    const name = path.posix.basename(uri.path);
    const ownFile = Object.entries(entry.files).find(([, target]) => vscode.Uri.parse(target).path === uri.path)?.[0];
    const heading = uri.path.split("/").slice(-2).join("/");
    return cardView({ ...entry, heading, ownFile: ownFile ?? name, running, trusted: vscode.workspace.isTrusted });
  }

  private async act(action: Action): Promise<void> {
    if (!this.shownUri) {
      return;
    }
    if (action.kind === "ready") {
      this.draw();
    } else if (action.kind === "open") {
      const target = this.cards.of(this.shownUri)?.files[action.file];
      const uri = target ? vscode.Uri.parse(target) : this.shownUri;
      await this.openBeside(uri, cursorAt(uri, action.line, action.column));
    } else {
      this.requests.fire([action, this.shownUri]);
    }
  }
}
