// The entity tree. It fetches one page of the roots or of a search, and one page below each entity that is open.

import { get, isGone, latest, run } from './api.js';
import { count, el, find, lastOffset, pager, reconcile, setText } from './dom.js';
import { componentName, learn } from './schema.js';
import { search, wanted } from './search.js';
import { handleOf, labelOf, select, selection } from './selection.js';

const PAGE = 100;
/** The most ancestors that are opened to show an entity. */
const MAX_DEPTH = 64;
const tree = find('#tree');
const newList = () => ({ offset: 0, total: 0, items: [] });

let top = newList();
/** The way to the selected entity starts here, if the search has found neither that nor an ancestor of it. */
let aside = newList();
/** The children of each open entity, by its handle. */
const open = new Map();
let rows = [];
/** The row that the keyboard is at. It stays there when that row's entity is despawned. */
let cursor = -1;
/** Whether the selected entity is to be scrolled to, once an update brings its row. */
let isRevealing = false;

const topPager = pager(PAGE, offset => turn(top, offset));
const topCount = el('span');
find('#tree-pager').append(topPager.node, topCount);

async function fetchPage(path, parameters, offset) {
    const { data, total } = await get(path, { ...parameters, offset, limit: PAGE });
    if (offset > 0 && offset >= total) return fetchPage(path, parameters, lastOffset(total, PAGE));
    return { offset, total, items: data };
}

const emptyIfGone = error => isGone(error) ? newList() : Promise.reject(error);

const fetchAlone = entity => get(`/entities/${entity}`, { limit: 0 }).then(({ data }) => ({ offset: 0, total: 1, items: [data] }), emptyIfGone);

function fetchTop() {
    const filter = wanted();
    return filter?.index ? fetchAlone(filter.index) : fetchPage('/entities', filter, top.offset);
}

/** Fetches the open lists below a list, and gives each with what it now holds. */
async function withOpenBelow(list, fetched) {
    const below = fetched.items.map(handleOf).filter(handle => open.has(handle)).map(async handle => {
        const children = open.get(handle);
        return withOpenBelow(children, await fetchPage(`/entities/${handle}/children`, {}, children.offset).catch(emptyIfGone));
    });
    return [[list, fetched], ...(await Promise.all(below)).flat()];
}

export const refreshTree = latest(async () => {
    // A row could not be selected before the run is known. The first update follows that.
    if (run === undefined) return [];
    const lists = await withOpenBelow(top, await fetchTop());
    if (aside.items.length) lists.push(...await withOpenBelow(aside, await fetchAlone(handleOf(aside.items[0]))));
    await learn(lists.flatMap(([, fetched]) => fetched.items.flatMap(item => item.types)));
    return lists;
}, lists => {
    lists.forEach(([list, fetched]) => Object.assign(list, fetched));
    draw();
});

function flatten(list, level, parent) {
    return list.items.flatMap(item => {
        const row = { key: `${parent?.key ?? (list === aside ? 'aside' : 'row')}-${item.index}`, item, level, parent, list };
        // A list that is stale may show an entity below itself.
        const isRepeat = ancestor => ancestor && (ancestor.item.index === item.index || isRepeat(ancestor.parent));
        const children = item.hasChildren && !isRepeat(parent) && open.get(handleOf(item));
        if (!children) return [row];
        const paging = children.total > PAGE ? [{ key: `${row.key}-pager`, level: level + 1, list: children }] : [];
        return [row, ...paging, ...flatten(children, level + 1, row)];
    });
}

const isSelected = row => row && handleOf(row.item) === selection();

function draw() {
    const caption = text => aside.items.length ? [{ key: text, caption: text }] : [];
    const all = [...caption('Outside the list'), ...flatten(aside, 1), ...caption(wanted() ? 'Found' : 'Top level'), ...flatten(top, 1)];
    rows = all.filter(row => row.item);
    if (!isSelected(rows[cursor]) && rows.some(isSelected)) cursor = rows.findIndex(isSelected);
    reconcile(tree, all, row => row.key, row => row.item ? entityRow(row) : row.list ? pagerRow(row) : { node: el('h3', {}, row.caption) });
    tree.setAttribute('aria-activedescendant', isSelected(rows[cursor]) ? rows[cursor].key : '');
    tree.dataset.empty = wanted() ? 'No entity matches.' : 'The world has no entities.';
    if (isRevealing) scrollToSelection();
    topPager.show(top);
    setText(topCount, top.total > PAGE ? '' : `${count(top.total)} ${wanted() ? 'found' : 'at the top level'}`);
}

function pagerRow({ level }) {
    let list;
    const part = pager(PAGE, offset => turn(list, offset));
    part.node.style.setProperty('--level', level);
    return { node: part.node, show: row => part.show(list = row.list) };
}

function entityRow({ key, level }) {
    let item;
    const twist = el('span', { className: 'twist', onclick: event => { event.stopPropagation(); toggle(item); } });
    const [label, types] = [el('span', { className: 'label text' }), el('span', { className: 'types' })];
    const node = el('div', { id: key, role: 'treeitem', 'aria-level': level, onclick: () => select(item), ondblclick: () => toggle(item) }, twist, label, types);
    node.style.setProperty('--level', level);
    return {
        node,
        show(row) {
            item = row.item;
            const names = item.types.map(componentName);
            setText(label, labelOf(item));
            setText(types, names.join(', '));
            node.classList.toggle('unnamed', item.name === null);
            node.classList.toggle('inactive', names.includes('Disabled') || names.includes('Abstract'));
            node.ariaSelected = handleOf(item) === selection();
            node.ariaExpanded = item.hasChildren ? open.has(handleOf(item)) : null;
        },
    };
}

function toggle(item) {
    if (!open.delete(handleOf(item)) && item.hasChildren) open.set(handleOf(item), newList());
    draw();
    return refreshTree();
}

async function turn(list, offset) {
    list.offset = offset;
    await refreshTree();
    if (list === top) tree.scrollTop = 0;
}

/** The offset of the page of a list that has the entity, or null if none has. */
async function pageWith(item, path, parameters) {
    const { position } = await get(path, { ...parameters, limit: 0, locate: handleOf(item) });
    return position === null ? null : position - position % PAGE;
}

function topPageWith(item) {
    const filter = wanted();
    if (filter?.index) return Number(filter.index) === item.index ? 0 : null;
    return filter || !item.parent ? pageWith(item, '/entities', filter) : null;
}

/** Climbs from an entity until it comes to one in the top list. Gives the lists to open, and where that one is. */
async function wayTo(handle) {
    for (const opened = []; ;) {
        const [item] = (await fetchAlone(handle)).items;
        if (!item) return null;
        const offset = await topPageWith(item);
        if (offset !== null || !item.parent || opened.length === MAX_DEPTH) return { opened, item, offset };
        handle = handleOf(item.parent);
        opened.push([handle, await pageWith(item, `/entities/${handle}/children`) ?? 0]);
    }
}

/** Opens the tree and turns its pages until the selected entity is in view. The search stays as it is. */
export async function revealSelection() {
    const [handle, list] = [selection(), top];
    const way = handle && !rows.some(isSelected) && await wayTo(handle);
    if (handle !== selection() || list !== top) return;
    if (way) {
        way.opened.forEach(([parent, offset]) => open.set(parent, { ...newList(), offset }));
        aside = { ...newList(), items: way.offset === null ? [way.item] : [] };
        top = { ...top, offset: way.offset ?? top.offset };
        isRevealing = true;
        return refreshTree();
    }
    scrollToSelection();
}

function scrollToSelection() {
    if (!isSelected(rows[cursor])) return;
    isRevealing = false;
    document.getElementById(rows[cursor].key).scrollIntoView({ block: 'nearest' });
}

function moveTo(place) {
    cursor = Math.max(0, Math.min(place, rows.length - 1));
    if (!rows[cursor]) return;
    select(rows[cursor].item);
    document.getElementById(rows[cursor].key).scrollIntoView({ block: 'nearest' });
}

async function turnBy(list, step) {
    const offset = list.offset + step * PAGE;
    if (offset < 0 || offset >= list.total) return;
    await turn(list, offset);
    moveTo(rows.findIndex(row => row.list === list));
}

tree.onkeydown = event => {
    const row = rows[cursor];
    const isOpen = row?.item.hasChildren && open.has(handleOf(row.item));
    const action = {
        ArrowDown: () => moveTo(cursor + 1),
        ArrowUp: () => moveTo(cursor - 1),
        ArrowRight: () => isOpen ? moveTo(cursor + 1) : row && toggle(row.item),
        ArrowLeft: () => isOpen ? toggle(row.item) : row?.parent && moveTo(rows.indexOf(row.parent)),
        Home: () => moveTo(0),
        End: () => moveTo(rows.length),
        PageDown: () => turnBy(row?.list ?? top, 1),
        PageUp: () => turnBy(row?.list ?? top, -1),
        Enter: () => find('#inspector .body :is(input, textarea, select):enabled')?.focus(),
    }[event.key];
    if (action && event.target === tree && !event.altKey) {
        event.preventDefault();
        action();
    }
};

search.addEventListener('change', () => {
    [top, aside, cursor] = [newList(), newList(), -1];
    turn(top, 0).then(() => wanted() || revealSelection());
});

search.addEventListener('leave', async () => {
    tree.focus();
    await refreshTree();
    moveTo(0);
});

addEventListener('hashchange', () => {
    draw();
    // A link that was followed is about to leave the page, and would take the focus with it.
    if (document.activeElement.matches('a')) tree.focus({ preventScroll: true });
    if (run !== undefined) revealSelection();
});
