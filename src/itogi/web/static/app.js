// The little that htmx does not do. It never writes a user's text as HTML.
"use strict";

const byId = (id) => document.getElementById(id);
const on = (name, handle) => document.addEventListener(name, handle, true);

function showQuotes(item) {
  const transcript = byId("transcript");
  if (!transcript || !window.Highlight) return;
  const ranges = [];
  for (const quote of item.querySelectorAll(".own blockquote")) {
    const said = byId(`said-${quote.dataset.segment}`)?.firstChild;
    if (!said) continue;
    // A long speech has blank lines where its quote has spaces.
    const words = quote.firstElementChild.textContent.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    const found = said.data.match(words.replaceAll(" ", "\\s+"));
    const range = new Range();
    range.setStart(said, found?.index ?? 0);
    range.setEnd(said, found ? found.index + found[0].length : said.length);
    ranges.push(range);
  }
  CSS.highlights.set("quoted", new Highlight(...ranges));
  if (ranges.length) {
    const top = ranges[0].getBoundingClientRect().top - transcript.getBoundingClientRect().top;
    const behavior = matchMedia("(prefers-reduced-motion)").matches ? "auto" : "smooth";
    transcript.scrollBy({ top: top - transcript.clientHeight / 3, behavior });
  }
}

function showFiles(input) {
  const files = [...input.files];
  const megabytes = files.reduce((sum, file) => sum + file.size, 0) / 2 ** 20;
  input.parentElement.querySelector("output").value = files.map((file) => file.name).join(", ");
  input.setCustomValidity(megabytes > Number(input.dataset.limit) ? input.dataset.tooLarge : "");
  input.reportValidity();
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu === except;
}

on("toggle", ({ target }) => {
  if (!target.open) return;
  if (target.matches(".item")) showQuotes(target);
  if (target.matches(".correct, .cell")) {
    target.querySelector("textarea, input:not([type=hidden])").focus();
  }
});

on("change", ({ target }) => target.matches(".drop input") && showFiles(target));

// A file dropped beside the box would otherwise replace the page.
for (const name of ["dragover", "dragleave", "drop"]) {
  on(name, (event) => {
    const box = event.target.closest?.(".drop") ?? document.querySelector(".drop");
    if (!box || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    for (const one of document.querySelectorAll(".drop")) {
      one.classList.toggle("over", one === box && name === "dragover");
    }
    if (name === "drop") {
      box.querySelector("input").files = event.dataTransfer.files;
      showFiles(box.querySelector("input"));
    }
  });
}

on("click", ({ target }) => {
  closeMenus(target.closest(".menu"));
  if (target.matches("[data-dismiss]")) byId("notice").replaceChildren();
  if (target.matches("[data-refresh]")) {
    // The notice stays, since it holds what the person typed.
    const part = byId("document") ? "#document" : "#main";
    const options = { target: part, select: part, swap: "outerHTML" };
    htmx.ajax("GET", location.pathname + location.search, options).then(() => target.remove());
  }
});

on("keydown", (event) => {
  const { key, target } = event;
  if (key === "/" && !target.matches("input, textarea, select")) {
    const box = byId("search") ?? byId("chat");
    if (box) event.preventDefault();
    box?.focus();
  } else if (key === "Enter" && (event.ctrlKey || event.metaKey)) {
    const choices = target.form?.querySelectorAll("button:not(.quiet)");
    if (choices?.length === 1) choices[0].click();
  } else if (key === "Escape") {
    byId("notice").replaceChildren();
    const open = target.closest("details[open]");
    open?.removeAttribute("open");
    open?.querySelector("summary").focus();
  }
});

on("htmx:xhr:progress", ({ target, detail }) => {
  const bar = target.querySelector(".actions > progress");
  if (bar) Object.assign(bar, { hidden: detail.loaded >= detail.total, value: detail.loaded / (detail.total || 1) });
});

on("htmx:sendError", () => byId("notice").replaceChildren(byId("offline").content.cloneNode(true)));

// A finished job gives way to its result, so that Back does not come here and bounce.
on("htmx:beforeOnLoad", (event) => {
  const result = event.target.id === "job" && event.detail.xhr.getResponseHeader("HX-Redirect");
  if (!result) return;
  event.preventDefault();
  location.replace(result);
});

// A change draws the whole document again. What was typed in its other forms must outlive that.
const typedFields = () => [...document.querySelectorAll("#document :is(input:not([type=hidden]), textarea)")];

function placeOf(field) {
  const hidden = [...field.form.querySelectorAll("[type=hidden]:not([name=version])")];
  return [field.form.getAttribute("action"), field.name, ...hidden.map((one) => one.value)].join(" ");
}

function restore(drafts) {
  for (const field of typedFields().filter((one) => drafts.has(placeOf(one)))) {
    field.value = drafts.get(placeOf(field));
    const summary = field.closest(".item, .cell, .menu, .add")?.querySelector("summary");
    if (summary && byId("unsaved") && !summary.querySelector(":scope > .unsaved")) {
      summary.append(byId("unsaved").content.cloneNode(true));
    }
  }
}

let before = { top: 0, drafts: new Map() };
on("htmx:beforeSwap", ({ detail }) => {
  const sent = detail.requestConfig.elt.closest("form");
  const changed = typedFields().filter((one) => one.form !== sent && one.value !== one.defaultValue);
  before = {
    top: byId("transcript")?.scrollTop ?? 0,
    drafts: new Map(changed.map((one) => [placeOf(one), one.value])),
  };
  const isMended = detail.requestConfig.verb === "post" || byId("notice").querySelector("[data-offline]");
  if (isMended && detail.xhr.status < 400) byId("notice").replaceChildren();
});

on("htmx:afterSwap", ({ target }) => {
  if (target.id !== "document" && target.id !== "tasks") return;
  restore(before.drafts);
  byId("transcript")?.scrollTo(0, before.top);
  const log = document.querySelector(".log");
  log?.scrollTo(0, log.scrollHeight);
  const changed = byId(target.dataset.focus);
  (changed?.querySelector("summary") ?? changed)?.focus();
  if (document.activeElement === document.body) {
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
  }
});
