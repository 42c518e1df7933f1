// The selected entity: its kin, tags and components, and the actions on it.

import { get, isGone, latest, request, stringify } from './api.js';
import { card } from './card.js';
import { count, el, find, reconcile, setText, toast } from './dom.js';
import { blank, componentName, isWhole, learn, sortedComponents } from './schema.js';
import { offer, onChoice } from './search.js';
import { handleOf, labelOf, linkTo, rememberName, select, selection } from './selection.js';
import { refreshTree } from './tree.js';

const content = find('#inspector .content');
let shown = null;

const fetchEntity = handle => get(`/entities/${handle}`, { limit: 0 });

/** Several links of one type look alike, so they go by their place. */
const keyOf = (entry, place) => [entry.id, entry.target && handleOf(entry.target), entry.link && place].join(' ');

export const refreshInspector = latest(async () => {
    const handle = selection();
    const answer = handle && await fetchEntity(handle).catch(error => isGone(error) ? null : Promise.reject(error));
    await learn(answer?.data.components.map(entry => entry.id) ?? []);
    return { handle, entity: answer?.data, children: answer?.total };
}, state => {
    shown = state.entity;
    if (shown) rememberName(shown);
    find('#despawn').hidden = !shown;
    reconcile(content, [state], ({ handle }) => handle, ({ handle }) => handle ? sheet(handle) : welcome());
});

function welcome() {
    const keys = [['/', 'Search'], ['↑ ↓ ← →', 'Move through the tree'], ['Page Up, Page Down', 'Turn its pages'],
        ['Enter', 'Go to the first field, or send a value'], ['↑ ↓ in a number', 'Step by 1, with Shift by 10, with Alt by 0.1'], ['Esc', 'Drop an edit']];
    return {
        node: el('div', { className: 'welcome' }, el('p', {}, 'Select an entity to see its components.'),
            el('dl', {}, ...keys.flatMap(([key, effect]) => [el('dt', {}, el('kbd', {}, key)), el('dd', {}, effect)]))),
    };
}

function sourceOf(handle, entry) {
    const [path, parameters] = [`/entities/${handle}/components/${entry.id}`, { target: entry.target && handleOf(entry.target) }];
    return {
        read: async () => (await fetchEntity(handle)).data.components.find((other, place) => keyOf(other, place) === keyOf(entry)),
        send: (method, body, more) => request(method, path, { ...parameters, ...more }, body && stringify(body)),
        refresh: refreshInspector,
        isRemovable: true,
    };
}

function facts(entity, children) {
    return [
        entity.parent && [`parent ${labelOf(entity.parent)} ${handleOf(entity.parent)}`, () => el('span', {}, 'child of ', linkTo(entity.parent))],
        entity.isA && [`base ${labelOf(entity.isA)} ${handleOf(entity.isA)}`, () => el('span', {}, 'instance of ', linkTo(entity.isA))],
        children > 0 && [`children ${children}`, () => el('span', {}, children === 1 ? '1 child' : `${count(children)} children`)],
        ...entity.tags.map(tag => [`tag ${tag}`, () => el('span', { className: 'chip tag text' }, tag)]),
    ].filter(Boolean);
}

function sheet(handle) {
    const [title, kin, cards] = [el('h3', { className: 'text' }, `#${handle.split(':')[0]}`), el('div', { className: 'chips facts' }), el('div')];
    const gone = el('p', { className: 'gone', hidden: true }, 'This entity is despawned.');
    const adder = el('select', { className: 'writes', 'aria-label': 'Add a component' });
    onChoice(adder, id => {
        const { type } = sortedComponents().find(component => component.id === id);
        sourceOf(handle, { id }).send('PUT', { value: blank(type) }).then(refreshInspector, toast);
    });
    const body = el('fieldset', {}, cards, adder);
    return {
        node: el('div', { className: 'sheet' }, el('header', {}, title, el('code', { title: 'Index and generation' }, handle)), kin, gone, body),
        show({ entity, children }) {
            [gone.hidden, body.disabled, adder.hidden] = [Boolean(entity), !entity, !entity];
            if (!entity) return;
            setText(title, labelOf(entity));
            reconcile(kin, facts(entity, children), ([key]) => key, ([, make]) => ({ node: make() }));
            const entries = entity.components.map((entry, place) => ({ ...entry, key: `${keyOf(entry, place)} ${entry.inherited} ${componentName(entry.id)}` }));
            reconcile(cards, entries, entry => entry.key, entry => card(entry, sourceOf(handle, entry)));
            const isHeld = id => entries.some(entry => entry.id === id && !entry.target && !entry.link);
            const mayAdd = ({ id, type, used, isRelation, name }) => type !== null && !isRelation && !isHeld(id) && isWhole(type) && (used || name === 'Disabled');
            offer(adder, 'Add a component…', sortedComponents().filter(mayAdd));
        },
    };
}

const refreshBoth = () => Promise.all([refreshInspector(), refreshTree()]);

find('#despawn').onclick = () => {
    if (confirm(`Despawn ${labelOf(shown)}${shown.hasChildren ? ' and everything below it' : ''}?`)) {
        request('DELETE', `/entities/${handleOf(shown)}`).then(refreshBoth, toast);
    }
};

const [dialog, form] = [find('#spawn-dialog'), find('#spawn-dialog form')];

find('#spawn').onclick = () => {
    form.reset();
    form.elements.below.disabled = !shown;
    setText(form.querySelector('.error'), '');
    dialog.showModal();
};

/** Withdraws the request that waits, which the program then never sees. */
let waiting = null;

function setWaiting(controller) {
    waiting = controller;
    form.elements.spawn.disabled = controller !== null;
    setText(form.querySelector('[role=status]'), controller ? 'Waiting for the program…' : '');
}

form.elements.cancel.onclick = () => dialog.close();
dialog.onclose = () => waiting?.abort();

form.onsubmit = async event => {
    event.preventDefault();
    const [name, parent] = [form.elements.called.value || null, form.elements.below.checked ? selection() : null];
    setWaiting(new AbortController());
    const spawned = await request('POST', '/entities', {}, stringify({ name, parent }), waiting.signal)
        .catch(error => void (waiting.signal.aborted || setText(form.querySelector('.error'), error.message)));
    setWaiting(null);
    if (!spawned) return;
    dialog.close();
    select(JSON.parse(spawned.text));
};

addEventListener('hashchange', refreshInspector);
