/** The newest card of each open answer, and the runs that are going on. */
import * as vscode from "vscode";
import { RunHistory } from "./card/history";
import type { Card, CardNews, NoCardNews } from "./protocol";

export interface Entry extends CardNews {
  /** The run that the card is compared with. */
  before?: Card;
  /** The text has changed since it was scored. */
  stale: boolean;
}

export class Cards implements vscode.Disposable {
  private readonly entries = new Map<string, Entry>();
  private readonly faults = new Map<string, string>();
  private readonly histories = new Map<string, RunHistory>();
  private readonly runs = new Map<string, vscode.CancellationTokenSource>();
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly subscriptions = vscode.Disposable.from(
    this.changed,
    vscode.workspace.onDidChangeTextDocument((event) => this.markStale(event)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.drop({ uri: uri.toString(), reason: null })),
  );
  readonly onDidChange = this.changed.event;

  of(uri: vscode.Uri): Entry | undefined {
    return this.entries.get(uri.toString());
  }

  /** Why a document has lost its card: its rubric is broken. */
  faultOf(uri: vscode.Uri): string | undefined {
    return this.faults.get(uri.toString());
  }

  isRunning(uri: vscode.Uri): boolean {
    return this.runs.has(uri.toString());
  }

  accept(news: CardNews): void {
    const key = normal(news.uri);
    const document = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === key);
    const stale = news.version !== null && document?.version !== news.version;
    this.entries.set(key, { ...news, stale, before: this.history(key).record(news.card, news.full) });
    this.faults.delete(key);
    this.changed.fire();
  }

  drop({ uri, reason }: NoCardNews): void {
    const key = normal(uri);
    this.entries.delete(key);
    this.faults.delete(key);
    if (reason) {
      this.faults.set(key, reason);
    }
    this.changed.fire();
  }

  /** Forget what a server that has stopped had said. */
  clear(): void {
    this.entries.clear();
    this.faults.clear();
    this.changed.fire();
  }

  /** Show an answer as running while `work` goes on. A new run of it replaces the one before. */
  async track(uri: vscode.Uri, work: (token: vscode.CancellationToken) => Promise<unknown>): Promise<void> {
    const key = uri.toString();
    const run = new vscode.CancellationTokenSource();
    this.cancel(uri);
    this.runs.set(key, run);
    this.history(key).expectRun();
    this.changed.fire();
    try {
      await work(run.token);
    } finally {
      if (this.runs.get(key) === run) {
        this.runs.delete(key);
      }
      run.dispose();
      this.changed.fire();
    }
  }

  cancel(uri: vscode.Uri): void {
    this.runs.get(uri.toString())?.cancel();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private history(key: string): RunHistory {
    const history = this.histories.get(key) ?? new RunHistory();
    this.histories.set(key, history);
    return history;
  }

  private markStale({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (contentChanges.length === 0) {
      return;
    }
    for (const [key, entry] of this.entries) {
      if (!entry.stale && [key, ...Object.values(entry.files).map(normal)].includes(document.uri.toString())) {
        entry.stale = true;
        this.changed.fire();
      }
    }
  }
}

/** The server and the editor may percent-encode one URI differently. */
export function normal(uri: string): string {
  return vscode.Uri.parse(uri).toString();
}
