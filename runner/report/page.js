// Draws the maps. Text from the run only ever becomes text nodes.
'use strict';

/**
 * @typedef {{id: string, bug: string, status: string, known: boolean, message: string, note: string,
 *            command: number, only: string}} Cell
 * @typedef {{test: string, name: string, even: string, odd: string, profile: string,
 *            pass: number, skip: number, failed: number, known: number, reason: string, cells: Cell[]}} Square
 * @typedef {{square: Square, even: string, odd: string}} Place
 */

/** @type {{squares: Square[], commands: Object<string, number>}} */
const data = JSON.parse(document.getElementById('data').textContent);
const commands = Object.keys(data.commands).sort((a, b) => data.commands[a] - data.commands[b]);
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById('square'));
const filter = /** @type {HTMLInputElement} */ (document.getElementById('filter'));
const failing = /** @type {HTMLInputElement} */ (document.getElementById('failing'));
const KINDS = ['host', 'reg_host', 'device', 'managed'];
const SHORT = { reg_host: 'reg', device: 'dev', managed: 'mgd' };

/** @type {(parent: Element, tag: string, text?: string) => HTMLElement} */
const add = (parent, tag, text = '') =>
  parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));

/** @type {(square: Square) => string} */
const counts = (square) =>
  `${square.pass} passed, ${square.failed} failed (${square.known} known), ${square.skip} skipped`;

/** @param {Square} square */
function show(square) {
  dialog.replaceChildren();
  add(Object.assign(add(dialog, 'form'), { method: 'dialog' }), 'button', 'Close');
  add(dialog, 'h2', square.name);
  add(dialog, 'p', counts(square));
  if (square.reason) add(dialog, 'p', `Skipped: ${square.reason}`);
  for (const cell of square.cells) {
    add(dialog, 'h4', `${cell.known ? 'known ' : ''}${cell.status}: ${cell.id}`);
    if (cell.bug) add(dialog, 'p', cell.bug);
    if (cell.note) add(dialog, 'p', `It ${cell.note}.`);
    add(dialog, 'pre', cell.message);
    add(dialog, 'pre', commands[cell.command] + cell.only);
  }
  if (square.failed > square.cells.length)
    add(dialog, 'p', `cells.jsonl has the other ${square.failed - square.cells.length}.`);
  dialog.showModal();
}

/** @type {(parent: Element, square: Square) => void} */
function addSquare(parent, square) {
  const fresh = square.failed - square.known;
  const [kind, text] = fresh ? ['new', `✗ ${fresh}`] : square.known ? ['known', `k ${square.known}`]
    : square.pass ? ['pass', '✓'] : ['skip', '–'];
  const button = add(parent, 'button', text);
  button.className = kind;
  button.setAttribute('aria-label', `${square.name}: ${counts(square)}`);
  button.tabIndex = -1;
  button.onclick = () => show(square);
}

/** A map is one stop for the tab key, and the arrow keys move within it. @param {KeyboardEvent} event */
function move(event) {
  const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  const from = /** @type {HTMLElement} */ (event.target).closest('td');
  if (!step || !from) return;
  event.preventDefault();
  const rows = from.closest('table').rows;
  for (let row = from.closest('tr').rowIndex, column = from.cellIndex; rows[row]?.cells[column];) {
    const to = rows[(row += step[0])]?.cells[(column += step[1])]?.querySelector('button');
    if (to) return to.focus();
  }
}

/** @type {(parent: Element, title: string, places: Place[]) => void} */
function addMap(parent, title, places) {
  const table = add(parent, 'table');
  add(table, 'caption', title);
  table.dataset.failed = String(places.some((place) => place.square.failed > 0));
  table.onkeydown = move;
  if (places[0].even) {
    const kinds = [...new Set([...KINDS, ...places.flatMap((place) => [place.even, place.odd])])];
    const head = add(table, 'tr');
    for (const kind of ['', ...kinds]) add(head, 'th', SHORT[kind] ?? kind);
    for (const even of kinds) {
      const row = add(table, 'tr');
      add(row, 'th', SHORT[even] ?? even);
      for (const odd of kinds) {
        const place = places.find((one) => one.even === even && one.odd === odd);
        const slot = add(row, 'td');
        if (place) addSquare(slot, place.square);
      }
    }
  } else {
    let row;
    places.forEach((place, i) => addSquare(add((row = i % 4 ? row : add(table, 'tr')), 'td'), place.square));
  }
  /** @type {HTMLElement} */ (table.querySelector('.new') ?? table.querySelector('button')).tabIndex = 0;
}

/** @type {Map<string, Map<string, Place[]>>} */
const families = new Map();
for (const square of data.squares) {
  const { even, odd, profile } = square;
  const family = square.test.includes('/') ? square.test.slice(0, square.test.lastIndexOf('/')) : 'programs';
  const title = profile ? `${square.test} (${profile})` : square.test;
  const maps = families.get(family) ?? families.set(family, new Map()).get(family);
  (maps.get(title) ?? maps.set(title, []).get(title)).push({ square, even, odd });
}
for (const [family, maps] of families) {
  const section = add(document.getElementById('maps'), 'section');
  add(section, 'h3', family);
  const row = add(section, 'div');
  for (const [title, places] of maps) addMap(row, title, places);
}

function applyFilter() {
  for (const table of document.querySelectorAll('#maps table'))
    table.hidden = !table.caption.textContent.toLowerCase().includes(filter.value.trim().toLowerCase()) ||
      (failing.checked && table.dataset.failed !== 'true');
  for (const section of document.querySelectorAll('section'))
    section.hidden = !section.querySelector('table:not([hidden])');
}
filter.oninput = failing.onchange = applyFilter;
applyFilter();
