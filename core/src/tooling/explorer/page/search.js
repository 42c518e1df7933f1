// The search above the tree: part of a name, an index, and components that an entity must have.

import { el, find, reconcile } from './dom.js';
import { componentName, loadSchema, shorten, sortedComponents } from './schema.js';

const [name, choices] = [find('#name'), find('#with')];
let terms = [];
let typing;

/** Raises `change` when the search is another. */
export const search = new EventTarget();

/** `{index}`, `{name, with}`, or null for the roots. */
export function wanted() {
    const text = name.value.trim();
    if (/^#\d{1,9}$/.test(text)) return { index: text.slice(1) };
    return text || terms.length ? { name: text, with: terms.join(',') } : null;
}

function setTerms(ids) {
    terms = [...new Set(ids)].slice(0, 32);
    reconcile(find('#terms'), terms, id => id, id => ({
        node: el('button', { className: 'chip', title: 'Remove from the search', onclick: () => setTerms(terms.filter(other => other !== id)) }, `${componentName(id)} ×`),
    }));
    search.dispatchEvent(new Event('change'));
}

/** Searches for the entities that have all these components, whatever their names. */
export function searchFor(ids) {
    name.value = '';
    setTerms(ids);
}

/** Fills a `select` with components, after a first option that says what it is for. */
export function offer(select, prompt, components) {
    reconcile(select, [{ id: '', name: prompt }, ...components], component => component.id, component => ({
        node: el('option', { value: component.id, title: component.name }, shorten(component.name)),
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

onChoice(choices, id => setTerms([...terms, id]));

name.oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(() => search.dispatchEvent(new Event('change')), 120);
};

name.onkeydown = event => {
    if (event.key === 'Escape') searchFor([]);
    if (event.key === 'ArrowDown' || event.key === 'Enter') search.dispatchEvent(new Event('leave'));
};

addEventListener('keydown', event => {
    if (event.key === '/' && !event.target.matches('input:not([type=checkbox]), textarea')) {
        event.preventDefault();
        name.focus();
        name.select();
    }
});
