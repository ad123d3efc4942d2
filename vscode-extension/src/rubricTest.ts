/** Tests a rubric against its reference answers, and shows the report. */
import * as vscode from "vscode";
import type { Target } from "./answerCommands";
import { html, report } from "./card/html";
import { Page } from "./card/page";
import type { Server } from "./server";

export class RubricTest implements vscode.Disposable {
  private view = html``;
  /** VS Code's Markdown preview would not show the links to files. */
  private readonly page: Page;

  constructor(
    root: vscode.Uri,
    private readonly server: Server,
  ) {
    this.page = new Page(root, {
      title: "Rubric Test",
      view: () => this.view,
      onClick: (click) => click.kind === "open" && this.page.openBeside(vscode.Uri.parse(click.file), click),
    });
  }

  async run(target: Target): Promise<void> {
    const active = vscode.window.activeTextEditor?.document.uri;
    const uri = target ?? (active?.scheme === "file" ? active : undefined);
    const { markdown } = await this.server.execute("testRubric", uri ? [uri.toString()] : []);
    this.view = html`<article>${report(markdown)}</article>`;
    this.page.show({ focus: false });
  }

  dispose(): void {
    this.page.dispose();
  }
}
