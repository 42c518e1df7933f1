// One component or resource: its heading, the editor of its value, and the same value as JSON.

import { stringify } from './api.js';
import { el, setText, toast } from './dom.js';
import { editor } from './editors.js';
import { componentOf, hasEditor, isWhole, linkTo, shorten, typeOf } from './schema.js';
import { allowsWrites } from './status.js';

/** Writes take turns, so that each starts from what the one before it left. */
let lastWrite = Promise.resolve();

function replaced(value, [key, ...rest], part) {
    if (key === undefined) return part;
    if (value === null || !Object.hasOwn(value, key)) throw new Error('The program has removed this value meanwhile.');
    value[key] = replaced(value[key], rest, part);
    return value;
}

/** Whether a value has shared objects or comparers, which stand in wrappers. */
const isWrapped = value => typeof value === 'object' && value !== null
    && (Object.hasOwn(value, '$value') || Object.values(value).some(isWrapped));

function jsonForm(editable, store) {
    const text = el('textarea', { readOnly: !editable, spellcheck: false, 'aria-label': 'The value as JSON' });
    const apply = () => store(() => {
        JSON.parse(text.value);
        return text.value;
    });
    text.onkeydown = event => void (editable && event.key === 'Enter' && (event.ctrlKey || event.metaKey) && apply());
    const node = el('div', { className: 'json', hidden: true }, text, editable && el('button', { className: 'primary', title: 'Ctrl+Enter', onclick: apply }, 'Apply'));
    return { node, text };
}

/**
 * `source` has `read()`, which fetches the entry as it is now, `write(json)`, `refresh()` and perhaps `remove()`.
 * A route takes only a whole value, so an edit is made to a fresh one.
 */
export function card(entry, source) {
    const [name, id] = [shorten(entry.name), componentOf(entry.id)?.type ?? null];
    const mayChange = allowsWrites() && !entry.link;
    const editable = mayChange && id !== null && isWhole(id);
    const hasData = id !== null && typeOf(id).kind !== 'Tag';
    const [error, problem] = [el('p', { className: 'error', role: 'alert' }), el('p', { className: 'note' })];
    let live = null;

    const store = makeJson => lastWrite = lastWrite.then(async () => {
        await source.write(await makeJson());
        setText(error, '');
        showJson(false);
        await source.refresh();
        return true;
    }).catch(refusal => {
        // Only somebody who typed the JSON has a use for a place in it.
        setText(error, json.node.hidden ? refusal.message.replace(/^Line \d+, column \d+, at \$\.?(.*?): /, (_, path) => path && `${path}: `) : refusal.message);
        return false;
    });

    const commit = (path, make) => store(async () => {
        const [part, fresh] = [make(), await source.read()];
        if (!fresh || fresh.error) throw new Error(fresh?.error ?? `The program has removed ${name} meanwhile.`);
        return stringify(replaced(fresh.value, path, part));
    });

    const [value, json] = [hasData && hasEditor(id) && editor(id, [], { name, editable, commit }), jsonForm(editable, store)];
    const body = el('div', { className: 'body' }, value.node);
    const asJson = el('button', { title: 'Show as JSON', 'aria-label': `${name} as JSON`, 'aria-pressed': false, onclick: () => showJson(json.node.hidden) }, '{ }');

    function showJson(shown) {
        [json.node.hidden, asJson.ariaPressed, json.text.value] = [!shown, shown, shown ? stringify(live, 2) : ''];
        body.hidden = shown || !hasData || problem.textContent !== '';
        if (shown) json.text.focus();
    }

    const badge = (text, title) => el('span', { className: 'badge', title }, text);
    const off = badge('off', 'Its enabled bit is clear');
    const remove = () => source.remove().then(source.refresh, toast);
    const header = el('header', {},
        el('h3', { title: entry.name }, name),
        entry.target && el('span', {}, '→ ', linkTo(entry.target)),
        entry.link && badge('link', 'It is keyed by an object, so only code can change it'),
        entry.inherited && badge('inherited', 'It is shared by a base. An edit gives this entity a value of its own'),
        mayChange && id !== null && !editable && badge('read-only', 'It has an opaque part, which a write would lose'),
        off,
        el('span', { className: 'tools' }, hasData && asJson,
            mayChange && source.remove && !entry.inherited && el('button', { className: 'danger', title: 'Remove', 'aria-label': `Remove ${name}`, onclick: remove }, '×')));
    const onkeydown = event => void (event.key === 'Escape' && (setText(error, ''), json.node.hidden || showJson(false)));
    return {
        node: el('article', { className: 'card', 'aria-label': name, onkeydown }, header, body, json.node, problem, error),
        show(now) {
            [live, off.hidden] = [now.value, !now.off];
            const note = now.error ?? (hasData && (!value || isWrapped(live)) ? stringify(live) : '');
            setText(problem, note);
            body.hidden = !json.node.hidden || !hasData || note !== '';
            if (hasData && note === '') value.show(live);
        },
    };
}
