"""The Rubriclens language server: the only code that knows LSP. It decides no score."""
