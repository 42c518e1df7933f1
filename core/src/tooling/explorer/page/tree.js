// The entity tree. It fetches one page of the roots or of a search, and one page below each entity that is open.

import { get, isGone, latest } from './api.js';
import { count, el, find, lastOffset, pager, reconcile, setText } from './dom.js';
import { componentName, handleOf, labelOf, learn, select, selection } from './schema.js';
import { search, wanted } from './search.js';

const PAGE = 100;
const tree = find('#tree');
const newList = () => ({ offset: 0, total: 0, items: [] });

let top = newList();
/** The children of each open entity, by its handle. */
const open = new Map();
let rows = [];
/** The row that the keyboard is at. It stays there when that row's entity is despawned. */
let cursor = -1;

const topPager = pager(PAGE, offset => turn(top, offset));
const topCount = el('span');
find('#tree-pager').append(topPager.node, topCount);

async function fetchPage(path, parameters, offset) {
    const { data, total } = await get(path, { ...parameters, offset, limit: PAGE });
    if (offset > 0 && offset >= total) return fetchPage(path, parameters, lastOffset(total, PAGE));
    return { offset, total, items: data };
}

const emptyIfGone = error => isGone(error) ? newList() : Promise.reject(error);

async function fetchTop() {
    const filter = wanted();
    if (!filter?.index) return fetchPage('/entities', filter, top.offset);
    return get(`/entities/${filter.index}`, { limit: 0 }).then(({ data }) => ({ offset: 0, total: 1, items: [data] }), emptyIfGone);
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
    const lists = await withOpenBelow(top, await fetchTop());
    await learn(lists.flatMap(([, fetched]) => fetched.items.flatMap(item => item.types)));
    return lists;
}, lists => {
    lists.forEach(([list, fetched]) => Object.assign(list, fetched));
    draw();
});

function flatten(list, level, parent) {
    return list.items.flatMap(item => {
        const row = { key: `${parent?.key ?? 'row'}-${item.index}`, item, level, parent, list };
        // A list that is stale may show an entity below itself.
        const isRepeat = ancestor => ancestor && (ancestor.item.index === item.index || isRepeat(ancestor.parent));
        const children = item.hasChildren && !isRepeat(parent) && open.get(handleOf(item));
        if (!children) return [row];
        const paging = children.total > PAGE ? [{ key: `${row.key}-pager`, level: level + 1, list: children }] : [];
        return [row, ...paging, ...flatten(children, level + 1, row)];
    });
}

function draw() {
    const all = flatten(top, 1);
    rows = all.filter(row => row.item);
    const isSelected = row => row && handleOf(row.item) === selection();
    if (!isSelected(rows[cursor]) && rows.some(isSelected)) cursor = rows.findIndex(isSelected);
    reconcile(tree, all, row => row.key, row => row.item ? entityRow(row) : pagerRow(row));
    tree.setAttribute('aria-activedescendant', isSelected(rows[cursor]) ? rows[cursor].key : '');
    tree.dataset.empty = wanted() ? 'No entity matches.' : 'The world has no entities.';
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

/** Opens an entity, so that a new child shows. */
export function reveal(handle) {
    if (!open.has(handle)) open.set(handle, newList());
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
    [top, cursor] = [newList(), -1];
    turn(top, 0);
});

search.addEventListener('leave', async () => {
    tree.focus();
    await refreshTree();
    moveTo(0);
});

addEventListener('hashchange', draw);
