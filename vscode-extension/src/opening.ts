import * as vscode from "vscode";

/**
 * Open a file as the user would. A document that `showTextDocument` opens outlives its tab by minutes, and so would
 * its diagnostics.
 */
export async function openFile(uri: vscode.Uri, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
  await vscode.commands.executeCommand("vscode.open", uri, options);
}

/** Turn a place on a card, which counts characters from 1, into the editor's UTF-16 position. */
export function cursorAt(uri: vscode.Uri, line: number, column: number): vscode.Range {
  const document = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
  const text = document?.getText(new vscode.Range(line - 1, 0, line, 0));
  const character =
    text === undefined
      ? column - 1
      : Array.from(text)
          .slice(0, column - 1)
          .join("").length;
  return new vscode.Range(line - 1, character, line - 1, character);
}
