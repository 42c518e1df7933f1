// One component or resource: its heading, the editor of its value, and the same value as JSON.

import { stringify } from './api.js';
import { edited, editsBetween } from './changes.js';
import { el, setText, toast } from './dom.js';
import { editor } from './editors.js';
import { componentName, componentOf, hasEditor, isWhole, typeOf } from './schema.js';
import { linkTo } from './selection.js';
import { allowsWrites } from './status.js';

/** Writes take turns, so that they arrive in the order in which they were made. */
let lastWrite = Promise.resolve();

/** Whether a value has shared objects or comparers, which stand in wrappers. */
const isWrapped = value => typeof value === 'object' && value !== null
    && (Object.hasOwn(value, '$value') || Object.values(value).some(isWrapped));

function jsonForm(editable, apply) {
    const text = el('textarea', { readOnly: !editable, spellcheck: false, 'aria-label': 'The value as JSON' });
    text.onkeydown = event => void (editable && event.key === 'Enter' && (event.ctrlKey || event.metaKey) && apply());
    const node = el('div', { className: 'json', hidden: true }, text, editable && el('button', { className: 'primary', title: 'Ctrl+Enter', onclick: apply }, 'Apply'));
    return { node, text };
}

/**
 * `source` has `read()`, which fetches the entry as it is now, `send(method, body, parameters)`, `refresh()` and `isRemovable`.
 * Only what the user has changed is sent, so all else keeps the value that the program gives it.
 */
export function card(entry, source) {
    const [name, id] = [componentName(entry.id), componentOf(entry.id)?.type ?? null];
    const mayChange = allowsWrites() && !entry.link;
    const editable = mayChange && id !== null;
    const hasData = id !== null && typeOf(id).kind !== 'Tag';
    const [error, problem] = [el('p', { className: 'error', role: 'alert' }), el('p', { className: 'note' })];
    let [live, opened] = [null, null];

    async function current() {
        const fresh = await source.read();
        if (!fresh) throw new Error(`The program has removed ${name} meanwhile.`);
        return fresh;
    }

    async function write(edits) {
        if (!entry.inherited) return source.send('PATCH', { edits });
        // The base's value must stay as it is, so the entity gets a whole one of its own.
        return source.send('PUT', { value: edits.reduce(edited, (await current()).value) });
    }

    /** Says whether the program took the edits. If the user has `left` the control, a refusal is not shown beside it. */
    const store = (makeEdits, left) => lastWrite = lastWrite.then(async () => {
        const edits = makeEdits();
        if (edits.length) await write(edits);
        setText(error, '');
        showJson(false);
        await source.refresh();
        return true;
    }).catch(refusal => {
        // The place is one in the request, which the user has not seen.
        const reason = refusal.message.replace(/^Line \d+, column \d+, at .*?: /, '');
        const isAway = left || !error.isConnected;
        setText(error, isAway ? '' : reason);
        if (isAway) toast({ message: `${name} was not changed. ${reason}` });
        return false;
    });

    /** A value that the page cannot hold whole could not be put back. */
    async function remove() {
        const last = await current();
        const canUndo = id !== null && isWhole(id) && !last.error;
        if (!canUndo && !confirm(`Remove ${name}? This cannot be undone.`)) return;
        await source.send('DELETE');
        const undo = () => source.send('PUT', { value: last.value }, { verbatim: true }).then(source.refresh, toast);
        toast({ message: `${name} is removed.`, undo: canUndo && undo });
        await source.refresh();
    }

    const commit = (path, make, left) => store(() => [{ path, value: make() }], left);
    const value = hasData && hasEditor(id) && editor(id, [], { name, editable, commit });
    const json = jsonForm(editable, () => store(() => editsBetween(id, opened, JSON.parse(json.text.value))));
    const body = el('div', { className: 'body' }, value.node);
    const asJson = el('button', { title: 'Show as JSON', 'aria-label': `${name} as JSON`, 'aria-pressed': false, onclick: () => showJson(json.node.hidden) }, '{ }');

    function showJson(shown) {
        opened = live;
        [json.node.hidden, asJson.ariaPressed, json.text.value] = [!shown, shown, shown ? stringify(live, 2) : ''];
        body.hidden = shown || !hasData || problem.textContent !== '';
        if (shown) json.text.focus();
    }

    const badge = (text, title) => el('span', { className: 'badge', title }, text);
    const off = badge('off', 'Its enabled bit is clear');
    // By the second click of a double-click, the next component's button may be under the pointer.
    const onRemove = event => event.detail > 1 || remove().catch(toast);
    const header = el('header', {},
        el('h3', { title: entry.name }, name),
        entry.target && el('span', {}, '→ ', linkTo(entry.target)),
        entry.link && badge('link', 'It is keyed by an object, so only code can change it'),
        entry.inherited && badge('inherited', 'It is shared by a base. An edit gives this entity a value of its own'),
        off,
        el('span', { className: 'tools' }, hasData && asJson,
            mayChange && source.isRemovable && !entry.inherited && el('button', { className: 'danger', title: 'Remove', 'aria-label': `Remove ${name}`, onclick: onRemove }, '×')));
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
