// What differs between two values, as edits for a PATCH: `{path, value}`.

import { stringify } from './api.js';
import { typeOf } from './schema.js';

const isPlain = value => typeof value === 'object' && value !== null && !Object.keys(value).some(key => key.startsWith('$'));

/** The type of each part of `now`, or null if it cannot be edited part by part: a collection may have been resized. */
function partTypes(type, old, now) {
    if (!isPlain(old) || !isPlain(now) || Array.isArray(old) !== Array.isArray(now)) return null;
    if (type.kind === 'Struct' || type.kind === 'Object') return key => type.fields.find(field => field.name === key)?.type;
    const isKeyed = type.kind === 'Map' ? !Array.isArray(now) : type.kind === 'List' || type.kind === 'FixedArray';
    return isKeyed && stringify(Object.keys(old).sort()) === stringify(Object.keys(now).sort()) ? () => type.element : null;
}

function differences(id, old, now, path) {
    if (stringify(old) === stringify(now)) return [];
    // A field that the type lacks has no id. It is sent all the same, and the program says what is wrong with it.
    const type = id === undefined ? {} : typeOf(id);
    const typeAt = partTypes(type.kind === 'Nullable' ? typeOf(type.element) : type, old, now);
    return typeAt ? Object.keys(now).flatMap(key => differences(typeAt(key), old[key], now[key], [...path, key])) : [{ path, value: now }];
}

/** The edits that make `now` of `old`. A field that `now` leaves out is not changed. */
export function editsBetween(id, old, now) {
    if (!old?.$objects) return differences(id, old, now, []);
    // A part that names a shared object cannot be sent without the table of those.
    const edits = stringify(old.$objects) === stringify(now?.$objects) && differences(id, old.$value, now.$value, []);
    return edits && !stringify(edits).includes('"$ref"') ? edits : [{ path: [], value: now }];
}

/** Applies an edit to a value that the page holds. */
export function edited(whole, { path: [key, ...rest], value }) {
    if (key === undefined) return value;
    if (whole === null || typeof whole !== 'object') throw new Error('The program has removed this value meanwhile.');
    whole[key] = edited(whole[key], { path: rest, value });
    return whole;
}
