// Filters and keys. The page can be read, and its cells opened, without them.
// This file reads text from the page, and writes none back as markup.
"use strict";

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

const filters = {
  text: byId("filter-text"),
  phase: byId("filter-phase"),
  health: byId("filter-health"),
  problems: byId("filter-problems"),
};

const panelOf = (cell) => byId(cell.hash.slice(1));
const cellOf = (panel) => byId("at." + panel.id);
const isShown = (cell) => !cell.classList.contains("unmatched");
const openPanel = () => document.querySelector(".panel:target");

// What the text filter searches, by cell.
const searchable = new Map();
for (const cell of all(".cell")) {
  const parts = [cell, ...all("h2, .group h3, .clusters", panelOf(cell))];
  searchable.set(cell, parts.map((part) => part.textContent).join(" ").toLowerCase());
}

function matches(cell, words) {
  if (filters.phase.value && cell.dataset.phase !== filters.phase.value) return false;
  if (filters.health.value && cell.dataset.health !== filters.health.value) return false;
  if (filters.problems.checked && !cell.hasAttribute("data-problem")) return false;

  return words.every((word) => searchable.get(cell).includes(word));
}

function applyFilters() {
  const words = filters.text.value.toLowerCase().split(/\s+/);
  const cells = all(".cell");
  for (const cell of cells) {
    cell.classList.toggle("unmatched", !matches(cell, words));
  }

  for (const part of all(".grid, .grid tbody tr")) {
    part.hidden = !all(".cell", part).some(isShown);
  }
  for (const grid of all(".grid")) {
    makeTabStop(all(".cell", grid).find(isShown));
  }

  const shown = cells.filter(isShown).length;
  byId("filter-count").textContent = `${shown} of ${cells.length} cells`;
  byId("no-match").hidden = shown > 0;

  filterGroups();
}

// A problem stays while one of its cells does. One about a whole shard always stays.
function filterGroups() {
  const groups = all(".group[data-cells]");
  for (const group of groups) {
    const anchors = group.dataset.cells.trim().split(" ");
    group.hidden = !anchors.some((anchor) => isShown(cellOf(byId(anchor))));
  }

  const hidden = groups.filter((group) => group.hidden && !group.classList.contains("busy")).length;
  byId("hidden-groups").textContent = `The filters hide ${hidden} more.`;
  byId("hidden-groups").hidden = hidden === 0;
}

function clearFilters() {
  byId("filters").reset();
  applyFilters();
}

// A grid is one stop for the Tab key. The arrow keys move within it.
function makeTabStop(cell) {
  if (!cell) return;

  for (const other of all(".cell", cell.closest(".grid"))) {
    other.tabIndex = other === cell ? 0 : -1;
  }
}

function neighbour(cell, key) {
  const slot = cell.parentElement;
  const inRow = all(".cell", slot.parentElement);
  const inColumn = all(`td:nth-child(${slot.cellIndex + 1}) > .cell`, cell.closest("tbody"));

  const step = (line, distance) => {
    const shown = line.filter(isShown);
    return shown[shown.indexOf(cell) + distance] ?? cell;
  };

  switch (key) {
    case "ArrowLeft": return step(inRow, -1);
    case "ArrowRight": return step(inRow, 1);
    case "ArrowUp": return step(inColumn, -1);
    case "ArrowDown": return step(inColumn, 1);
    default: return null;
  }
}

// The link that opened the panel, which gets the focus back.
let openedFrom = null;

function closePanel() {
  const cell = cellOf(openPanel());

  // An empty fragment would scroll to the top, and one that names nothing does not.
  location.hash = "-";
  (openedFrom ?? cell).focus();
  openedFrom = null;
}

function markOpenCell() {
  document.querySelector(".cell[aria-current]")?.removeAttribute("aria-current");

  const panel = openPanel();
  if (panel) cellOf(panel).setAttribute("aria-current", "true");
}

function onClick(event) {
  const link = event.target.closest("a");

  if (link?.matches(".close")) {
    event.preventDefault();
    closePanel();
  } else if (link?.matches(".cell, aside a")) {
    openedFrom = link;
  }
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;

  if (event.key === "Escape" && openPanel()) {
    closePanel();
  } else if (event.key === "/" && event.target !== filters.text) {
    event.preventDefault();
    filters.text.focus();
  } else if (event.target.matches(".cell")) {
    const next = neighbour(event.target, event.key);
    if (!next) return;

    event.preventDefault();
    makeTabStop(next);
    next.focus();
  }
}

// A published page may be old, so it says how old.
function showAge() {
  const readAt = byId("read-at");
  if (!readAt) return;

  const minutes = Math.max(0, Math.round((Date.now() - Date.parse(readAt.dateTime)) / 60000));
  const hours = Math.round(minutes / 60);

  let age = `${Math.round(hours / 24)} days`;
  if (hours < 48) age = `${hours} h`;
  if (minutes < 120) age = `${minutes} min`;

  byId("age").textContent = ` (${age} ago)`;
}

byId("filters").hidden = false;
byId("filters").addEventListener("input", applyFilters);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("filter-clear").addEventListener("click", clearFilters);
document.addEventListener("click", onClick);
document.addEventListener("keydown", onKey);
window.addEventListener("hashchange", markOpenCell);
window.addEventListener("load", markOpenCell);

applyFilters();
showAge();
setInterval(showAge, 60000);
