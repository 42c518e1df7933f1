// The selected entity. It is in the address with the run that it belongs to, so that Back and bookmarks work.

import { get, run } from './api.js';
import { el, toast } from './dom.js';

export const handleOf = item => `${item.index}:${item.generation}`;
export const labelOf = item => item.name ?? `#${item.index}`;
export const addressOf = handle => `#${handle}@${run}`;
export const linkTo = item => el('a', { href: addressOf(handleOf(item)), className: 'text' }, labelOf(item));

function addressed() {
    const [, handle, itsRun] = location.hash.match(/^#(\d+:\d+)(?:@(\d+))?$/) ?? [];
    return { handle, isOld: itsRun !== undefined && Number(itsRun) !== run };
}

export function selection() {
    const { handle, isOld } = addressed();
    return handle && !isOld ? handle : null;
}

export const select = item => location.replace(addressOf(handleOf(item)));

/** Keeps the selected entity's name with the address, where it outlasts the run. */
export function rememberName(entity) {
    const isKnown = history.state?.name === entity.name;
    if (!isKnown && handleOf(entity) === selection()) history.replaceState({ name: entity.name }, '', addressOf(selection()));
}

/** Replaces an entity of another run with the only one that has its name, or with none. */
export async function checkSelection() {
    if (!addressed().isOld) return;
    const name = history.state?.name;
    const { data, total } = name ? await get('/entities', { name, limit: 1000 }) : { data: [], total: 0 };
    const namesakes = data.filter(item => item.name === name);
    if (namesakes.length === 1 && total === data.length) return select(namesakes[0]);
    location.replace('#');
    toast({ message: 'The selected entity was of an earlier run of the program, and no name leads to it in this one.' });
}

addEventListener('hashchange', () => run === undefined || checkSelection());
