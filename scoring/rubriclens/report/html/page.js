// The browser of answers. It draws one page of the list and one answer at a time, and only ever as text nodes.
const PAGE_SIZE = 50;
const byId = (id) => document.getElementById(id);
const { models, answers, texts } = JSON.parse(byId("data").textContent);
const filters = { model: byId("model"), prompt: byId("prompt"), check: byId("check") };
let matching = [];
let page = 0;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function withCode(text) {
  return text.split("`").map((part, position) => (position % 2 ? element("code", "", part) : part));
}

function hintParts(hint) {
  return hint
    .split(/^ *```+\w*$/m)
    .map((part, position) =>
      position % 2 ? element("pre", "", part.replace(/^\n+|\n+$/g, "")) : element("p", "", ...withCode(part.trim())),
    );
}

function annotation(deduction) {
  const note = element(
    "div",
    `note ${deduction.kind}`,
    element("strong", "", texts[deduction.head]),
    element("p", "", ...withCode(texts[deduction.message])),
  );
  if (texts[deduction.hint]) {
    note.append(element("details", "", element("summary", "", "How to mend it"), ...hintParts(texts[deduction.hint])));
  }
  return note;
}

function annotatedSource(name, code, deductions) {
  const lines = code.replace(/\n$/, "").split("\n");
  const notesByLine = Map.groupBy(deductions, (each) => Math.min(each.line, lines.length));
  const source = element("div", "source");
  lines.forEach((text, index) => {
    const notes = notesByLine.get(index + 1) ?? [];
    const row = element("div", notes.length ? "line marked" : "line", text);
    row.dataset.number = index + 1;
    source.append(row, ...notes.map(annotation));
  });
  return element("div", "", element("h4", "", name), source);
}

function title(answer) {
  return answer.prompt + (answer.line ? `, line ${answer.line}` : "");
}

function showAnswer(answer, button) {
  byId("list").querySelector("[aria-current]")?.removeAttribute("aria-current");
  button.setAttribute("aria-current", "true");
  const names = answer.files.map(([name]) => name);
  const chips = texts[answer.categories].split("\n").filter(Boolean);
  byId("answer").replaceChildren(
    element("h3", "", `${models[answer.model]}: ${title(answer)}`),
    element("p", "", element("strong", "", answer.score), ", ", texts[answer.facts]),
    element("ul", "chips", ...chips.map((chip) => element("li", "", chip))),
    ...answer.deductions.filter((each) => !names.includes(each.file)).map(annotation),
    ...answer.files.map(([name, code]) =>
      annotatedSource(
        name,
        texts[code],
        answer.deductions.filter((each) => each.file === name),
      ),
    ),
  );
}

function listItem(answer) {
  const button = element(
    "button",
    "",
    element("span", "", title(answer), element("small", "", models[answer.model])),
    element("span", "number", answer.score),
  );
  button.addEventListener("click", () => showAnswer(answer, button));
  return element("li", "", button);
}

function showPage(number) {
  const pages = Math.max(1, Math.ceil(matching.length / PAGE_SIZE));
  page = number;
  byId("list").replaceChildren(...matching.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map(listItem));
  byId("list").scrollTop = 0;
  byId("page").textContent = `${page + 1} of ${pages}`;
  byId("previous").disabled = page === 0;
  byId("next").disabled = page === pages - 1;
  byId("answer").replaceChildren(element("p", "quiet", "No answer matches."));
  byId("list").querySelector("button")?.click();
}

function applyFilters() {
  const [model, prompt, check] = Object.values(filters).map((select) => select.value);
  matching = answers.filter(
    (answer) =>
      (!model || answer.model === Number(model)) &&
      (!prompt || answer.prompt === prompt) &&
      (!check || answer.checks.includes(check)),
  );
  byId("count").textContent = `${matching.length} of ${answers.length}, lowest score first`;
  showPage(0);
}

function offer(select, choices) {
  select.append(new Option("All", ""));
  choices.forEach(([value, text]) => select.append(new Option(text, value)));
  select.addEventListener("change", applyFilters);
}

const distinct = (values) => [...new Set(values)].map((value) => [value, value]);
offer(filters.model, [...models.entries()]);
offer(filters.prompt, distinct(answers.map((answer) => answer.prompt)));
offer(filters.check, distinct(answers.flatMap((answer) => answer.checks).sort()));
answers.sort((one, other) => (one.percent ?? Infinity) - (other.percent ?? Infinity) || 0);

byId("previous").addEventListener("click", () => showPage(page - 1));
byId("next").addEventListener("click", () => showPage(page + 1));
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-model]");
  if (link) {
    Object.entries(filters).forEach(([key, select]) => (select.value = link.dataset[key] ?? ""));
    applyFilters();
  }
});
applyFilters();
