/** Tests a rubric against its reference answers, and shows the report. */
import * as vscode from "vscode";
import type { Target } from "./answerCommands";
import type { Server } from "./server";
import { unlinked } from "./wording";

const REPORT = vscode.Uri.from({ scheme: "rubriclens", path: "/Rubric Test.md" });

export class RubricTest implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private report = "";
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(REPORT.scheme, this);

  constructor(private readonly server: Server) {}

  async run(target: Target): Promise<void> {
    const active = vscode.window.activeTextEditor?.document.uri;
    const uri = target ?? (active?.scheme === "file" ? active : undefined);
    const { passed, summary, markdown } = await this.server.execute("testRubric", uri ? [uri.toString()] : []);
    this.report = markdown;
    this.changed.fire(REPORT);
    void (passed ? vscode.window.showInformationMessage : vscode.window.showWarningMessage)(unlinked(summary));
    await vscode.commands.executeCommand("markdown.showPreviewToSide", REPORT);
  }

  provideTextDocumentContent(): string {
    return this.report;
  }

  dispose(): void {
    this.registration.dispose();
    this.changed.dispose();
  }
}
