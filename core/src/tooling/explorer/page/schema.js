// What the program has said about its types, and how they are called on the page.

import { get } from './api.js';

let components = new Map();
let types = [];

export async function loadSchema() {
    const { data } = await get('/schema');
    components = new Map(data.components.map(component => [component.id, component]));
    types = data.types;
    nameApart(data.components, 1);
}

/** Fetches the schema again if the program has begun to use one of these component types since. */
export async function learn(ids) {
    if (ids.some(id => !components.has(id))) await loadSchema();
}

/** A type that has a surrogate looks like that. */
export const typeOf = id => types[id].kind === 'Surrogate' ? typeOf(types[id].element) : types[id];
export const componentOf = id => components.get(id);

/** With only the last `parts` of each qualified name in it. */
export const shorten = (name, parts = 1) =>
    name.replace(/(?:[\p{L}\p{N}_`]+(?:\.|\+|::))+/gu, outer => parts === 1 ? '' : outer.split(/(?<=\.|\+|::)/).slice(1 - parts).join('')) || name;

/** Gives each component a `label` that has as much of its name as tells it from the others. */
function nameApart(group, parts) {
    for (const [label, alike] of Map.groupBy(group, component => shorten(component.name, parts))) {
        if (alike.length === 1) alike[0].label = label;
        else if (alike.some(component => component.name !== label) && parts < 32) nameApart(alike, parts + 1);
        else alike.forEach(component => component.label = `${label} (${component.id})`);
    }
}

export const componentName = id => components.get(id)?.label ?? `#${id}`;

export const sortedComponents = () => [...components.values()].sort((a, b) => a.label.localeCompare(b.label));

/** Whether the type has no opaque part, which replacing it would lose. */
export function isWhole(id, seen = new Set()) {
    if (id === undefined || seen.has(id)) return true;
    const type = typeOf(id);
    seen.add(id);
    return type.kind !== 'Opaque' && isWhole(type.element, seen) && type.fields.every(field => isWhole(field.type, seen));
}

/** Whether the editors of fields can show the type. They know no subtypes, grids or keys with parts. */
export function hasEditor(id, seen = new Set()) {
    if (id === undefined || seen.has(id)) return true;
    const { editor, key, element, fields } = typeOf(id);
    seen.add(id);
    return editor !== 'json' && (key === undefined || /^(String|Enum|[IU]\d+)$/.test(typeOf(key).kind))
        && [element, ...fields.map(field => field.type)].every(part => hasEditor(part, seen));
}

/** What a new component starts from. Fields that are left out keep the type's own defaults. */
export function blank(id) {
    const { kind, editor, element, length, values } = typeOf(id);
    if (kind === 'FixedArray') return Array.from({ length }, () => blank(element));
    if (kind === 'Nullable') return blank(element);
    const byKind = { List: [], Array: [], Enum: Object.keys(values ?? {})[0] ?? 0, Char: ' ', Guid: '00000000-0000-0000-0000-000000000000', TimeSpan: '00:00:00', DateTime: '0001-01-01T00:00:00' };
    return byKind[kind] ?? { boolean: false, number: 0, string: '', object: {}, entity: null, json: {} }[editor];
}
