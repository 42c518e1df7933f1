// Editors for values of any shape, built from the schema. Parts are made when they are first seen, so a type may
// contain itself.

import { count, el, reconcile, setText } from './dom.js';
import { field } from './fields.js';
import { shorten, typeOf } from './schema.js';

/** How many more elements of a collection each click shows. */
const BATCH = 20;
/** Groups that are deeper or have more parts start closed. */
const [OPEN_DEPTH, OPEN_PARTS] = [2, 8];

const isVector = type => type.kind === 'Struct' && type.fields.length <= 4
    && type.fields.every(part => part.name.length === 1 && typeOf(part.type).editor === 'number');

const unwrap = type => type.kind === 'Nullable' ? typeOf(type.element) : type;

/** The name and the type of each part that a value has. */
function partsOf(type, value) {
    if (value === null) return [];
    if (type.element === undefined) return type.fields.map(part => [part.name, part.type]);
    return Object.keys(value).map(key => [key, type.element]);
}

function vector(type, path, owner) {
    const axes = type.fields.map(axis => [axis.name, editor(axis.type, [...path, axis.name], { ...owner, narrow: true })]);
    return {
        node: el('div', { className: 'vector' }, ...axes.map(([name, axis]) => el('label', {}, el('span', {}, name), axis.node))),
        show: value => axes.forEach(([name, axis]) => axis.show(value?.[name] ?? null)),
    };
}

function row([name, id, first], path, owner) {
    const [type, here] = [typeOf(id), [...path, name]];
    const label = el('span', { className: 'name text', title: `${name}: ${shorten(type.name)}` }, name);
    if (unwrap(type).editor !== 'object' || isVector(type)) {
        const part = editor(id, here, owner);
        return { node: el('div', { className: 'row' }, label, part.node), show: ([, , value]) => part.show(value) };
    }
    const [note, part] = [el('span', { className: 'note' }), group(unwrap(type), here, owner)];
    let live = null;
    const open = here.length <= OPEN_DEPTH && partsOf(unwrap(type), first ?? null).length <= OPEN_PARTS;
    const node = el('details', { open, ontoggle: () => node.open && part.show(live) }, el('summary', {}, label, note), part.node);
    return {
        node,
        show([, , value]) {
            live = value ?? null;
            const size = live === null || unwrap(type).element === undefined ? '' : ` · ${count(Object.keys(live).length)}`;
            setText(note, live === null ? 'null' : shorten(type.name) + size);
            if (node.open) part.show(live);
        },
    };
}

function group(type, path, owner) {
    let [limit, live] = [type.element === undefined ? Infinity : BATCH, null];
    const rows = el('div', { className: 'rows' });
    const more = el('button', { className: 'more', onclick: () => { limit += BATCH; show(live); } });
    function show(value) {
        const parts = partsOf(type, live = value);
        reconcile(rows, parts.slice(0, limit).map(([name, id]) => [name, id, value[name]]), ([name]) => name, part => row(part, path, owner));
        more.hidden = parts.length <= limit;
        setText(more, more.hidden ? '' : `${count(parts.length - limit)} more…`);
    }
    return { node: el('div', { className: 'group' }, rows, more), show };
}

/** `owner` has `name`, `editable`, and `commit(path, make, left)`, which stores `make()` there and says whether that worked. */
export function editor(id, path, owner) {
    const type = typeOf(id);
    if (isVector(type)) return vector(type, path, owner);
    if (unwrap(type).editor === 'object') return group(unwrap(type), path, owner);
    return field(unwrap(type), {
        label: [owner.name, ...path].join('.'),
        editable: owner.editable,
        nullable: type.kind === 'Nullable',
        narrow: owner.narrow,
        commit: (make, left) => owner.commit(path, make, left),
    });
}
