// What the program has said about its types, and how types and entities are called on the page.

import { get } from './api.js';
import { el } from './dom.js';

let components = new Map();
let types = [];

export async function loadSchema() {
    const { data } = await get('/schema');
    components = new Map(data.components.map(component => [component.id, component]));
    types = data.types;
}

/** Fetches the schema again if the program has begun to use one of these component types since. */
export async function learn(ids) {
    if (ids.some(id => !components.has(id))) await loadSchema();
}

export const typeOf = id => types[id];
export const componentOf = id => components.get(id);

/** Without namespaces and outer types. */
export const shorten = name => name.replace(/[\p{L}\p{N}_`]+(?:\.|\+|::)/gu, '') || name;
export const componentName = id => shorten(components.get(id)?.name ?? `#${id}`);

export const sortedComponents = () =>
    [...components.values()].sort((a, b) => shorten(a.name).localeCompare(shorten(b.name)));

/** Whether the type has no opaque part, which a write would lose. */
export function isWhole(id, seen = new Set()) {
    if (id === undefined || seen.has(id)) return true;
    const type = types[id];
    seen.add(id);
    return type.kind !== 'Opaque' && isWhole(type.element, seen) && type.fields.every(field => isWhole(field.type, seen));
}

/** Whether the editors of fields can show the type. They know no subtypes, surrogates, grids or keys with parts. */
export function hasEditor(id, seen = new Set()) {
    if (id === undefined || seen.has(id)) return true;
    const { editor, key, element, fields } = types[id];
    seen.add(id);
    return editor !== 'json' && (key === undefined || /^(String|Enum|[IU]\d+)$/.test(types[key].kind))
        && [element, ...fields.map(field => field.type)].every(part => hasEditor(part, seen));
}

/** What a new component starts from. Fields that are left out keep the type's own defaults. */
export function blank(id) {
    const { kind, editor, element, length } = types[id];
    if (kind === 'FixedArray') return Array.from({ length }, () => blank(element));
    if (kind === 'Nullable') return blank(element);
    const byKind = { List: [], Array: [], Enum: 0, Char: ' ', Guid: '00000000-0000-0000-0000-000000000000', TimeSpan: '00:00:00', DateTime: '0001-01-01T00:00:00' };
    return byKind[kind] ?? { boolean: false, number: 0, string: '', object: {}, entity: null, json: {} }[editor];
}

export const handleOf = item => `${item.index}:${item.generation}`;
export const labelOf = item => item.name ?? `#${item.index}`;
export const linkTo = item => el('a', { href: `#${handleOf(item)}`, className: 'text' }, labelOf(item));

/** The selected entity is in the address, so that Back and bookmarks work. */
export const selection = () => /^#\d+:\d+$/.test(location.hash) ? location.hash.slice(1) : null;

export function select(item) {
    location.replace(`#${handleOf(item)}`);
}
