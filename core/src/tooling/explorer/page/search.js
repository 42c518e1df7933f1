// The search above the tree: part of a name, an index, components that an entity must have, and its archetype.

import { run } from './api.js';
import { el, find, reconcile } from './dom.js';
import { componentName, componentOf, loadSchema, sortedComponents } from './schema.js';

const [name, choices] = [find('#name'), find('#with')];
let terms = [];
/** `{id, label}`, or null. */
let archetype = null;
let typing;

/** Raises `change` when the search is another. */
export const search = new EventTarget();

/** `{index}`, `{name, with, archetype}`, or null for the roots. */
export function wanted() {
    const text = name.value.trim();
    if (/^#\d{1,9}$/.test(text)) return { index: text.slice(1) };
    return text || terms.length || archetype ? { name: text, with: terms.join(','), archetype: archetype?.id } : null;
}

function show() {
    const chips = terms.map(id => [componentName(id), () => change(terms.filter(other => other !== id), archetype)]);
    if (archetype) chips.push([`Exactly: ${archetype.label}`, () => change(terms, null)]);
    find('#terms').replaceChildren(...chips.map(([text, onclick]) => el('button', { className: 'chip', title: 'Remove from the search', onclick }, `${text} ×`)));
}

function change(ids, exactly, text = name.value) {
    [terms, archetype] = [[...new Set(ids)].slice(0, 32), exactly];
    if (name.value !== text) name.value = text;
    show();
    search.dispatchEvent(new Event('change'));
}

/** Lists the entities of one archetype, and brings the list into view. */
export function searchArchetype(id, label) {
    change([], { id, label }, '');
    find('#entities').scrollIntoView({ block: 'nearest' });
}

addEventListener('pagehide', () => {
    const types = terms.map(id => componentOf(id).name);
    if (run !== undefined) sessionStorage.setItem('search', JSON.stringify({ run, text: name.value, types, archetype }));
});

/** Takes up the search that the tab had. In another run, only names still mean the same. */
export function restoreSearch() {
    const saved = JSON.parse(sessionStorage.getItem('search'));
    if (!saved || wanted()) return;
    terms = saved.types.flatMap(type => sortedComponents().find(component => component.name === type)?.id ?? []);
    [name.value, archetype] = [saved.text, saved.run === run ? saved.archetype : null];
    show();
}

/** Fills a `select` with components, after a first option that says what it is for. */
export function offer(select, prompt, components) {
    reconcile(select, [{ id: '', name: prompt, label: prompt }, ...components], component => `${component.id} ${component.label}`, component => ({
        node: el('option', { value: component.id, title: component.name }, component.label),
    }));
}

/** Calls `chosen` with a component's id. The arrow keys only browse a closed `select`, until Enter is pressed. */
export function onChoice(select, chosen) {
    let browsing = false;
    const choose = () => {
        const id = select.value;
        select.value = '';
        if (id) chosen(Number(id));
    };
    select.onkeydown = event => {
        browsing = event.key !== 'Enter' && event.key !== ' ' && !event.altKey;
        if (event.key === 'Enter' && select.value) {
            event.preventDefault();
            choose();
        }
    };
    select.onpointerdown = () => browsing = false;
    select.onblur = () => select.value = '';
    select.onchange = () => browsing || choose();
}

export async function refreshChoices() {
    await loadSchema();
    offer(choices, 'With…', sortedComponents().filter(component => component.used));
}

onChoice(choices, id => change([...terms, id], archetype));

name.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(() => change(terms, archetype), 120);
};

name.onkeydown = event => {
    if (event.key === 'Escape') change([], null, '');
    if (event.key === 'ArrowDown' || event.key === 'Enter') search.dispatchEvent(new Event('leave'));
};

addEventListener('keydown', event => {
    if (event.key === '/' && !event.target.matches('input:not([type=checkbox]), textarea')) {
        event.preventDefault();
        name.focus();
        name.select();
    }
});
