// Inputs for values that have no parts. Each is `{node, show(value)}`, and calls `commit(make)` when it is edited.

import { get, isGone } from './api.js';
import { el, reconcile, setText } from './dom.js';
import { addressOf, labelOf } from './selection.js';

const SPECIAL_FLOATS = ['NaN', 'Infinity', '-Infinity'];

function parse(kind, text) {
    const trimmed = text.trim();
    if (kind === 'F32' || kind === 'F64') {
        if (SPECIAL_FLOATS.includes(trimmed)) return trimmed;
        if (trimmed && Number.isFinite(Number(trimmed))) return Number(trimmed);
        throw new Error(`“${text}” is no number. Type one such as 1.5.`);
    }
    if (kind === 'Enum' && !/^[-+]?\d+$/.test(trimmed)) return trimmed;
    if (/^[IU]\d+$|^Enum$/.test(kind)) {
        if (!/^[-+]?\d+$/.test(trimmed)) throw new Error(`“${text}” is no whole number. Type one such as 42.`);
        return Number.isSafeInteger(Number(trimmed)) ? Number(trimmed) + 0 : trimmed;
    }
    if (kind === 'Entity') return trimmed || null;
    return kind === 'String' || kind === 'Char' ? text : trimmed;
}

const format = value => Object.is(value, -0) ? '-0' : String(value ?? '');

/** How many characters the field of a vector's axis has room for. */
const NARROW = 9;

/** A float with as many digits as fit there, and never without its exponent. */
function rounded(value) {
    if (typeof value !== 'number' || format(value).length <= NARROW) return format(value);
    const forms = [7, 6, 5, 4, 3, 2, 1].map(digits => Number(value.toPrecision(digits))).flatMap(near => [String(near), near.toExponential()]);
    return forms.find(text => text.length <= NARROW);
}

/**
 * The live value is held back from the moment that the user turns to the field until Enter or Escape, and text that
 * the program refused stays until it is corrected. Leaving the field commits it, or else brings back the live value.
 */
function textField(type, { label, editable, nullable, narrow, commit }) {
    const node = el(type.kind === 'String' ? 'textarea' : 'input', {
        className: type.editor, readOnly: !editable, spellcheck: false, autocomplete: 'off', rows: 1, 'aria-label': label,
    });
    let [live, held, dirty, edits, sending] = [undefined, false, false, 0, 0];

    function draw() {
        if (held || dirty || sending) return;
        node.placeholder = live === null ? 'null' : '';
        const isFocused = node === document.activeElement;
        const text = narrow && type.kind[0] === 'F' && !isFocused ? rounded(live) : format(live);
        if (node.value === text.replace(/\r\n?/g, '\n')) return;
        node.value = text;
        if (isFocused) node.select();
    }

    function release() {
        [held, dirty, node.ariaInvalid] = [false, false, null];
        draw();
    }

    async function send(left = false) {
        const [text, sent] = [node.value, edits];
        [dirty, sending] = [false, sending + 1];
        const accepted = await commit(() => nullable && text.trim() === '' ? null : parse(type.kind, text), left);
        sending--;
        if (sent !== edits) return;
        if (accepted || left) release();
        else [dirty, node.ariaInvalid] = [true, true];
    }

    function step(amount) {
        const isFloat = type.kind[0] === 'F';
        if (!(Math.abs(node.value) < (isFloat ? Infinity : Number.MAX_SAFE_INTEGER - 10))) return;
        node.value = isFloat ? Number((Number(node.value) + amount).toPrecision(15)) : Number(node.value) + (Math.trunc(amount) || Math.sign(amount));
        edits++;
        send();
    }

    node.onpointerdown = () => held = true;
    node.onfocus = () => {
        // This brings up all the digits of a rounded number.
        held = false;
        draw();
        held = true;
    };
    node.oninput = () => [held, dirty, edits, node.ariaInvalid] = [true, true, edits + 1, null];
    node.onblur = () => {
        // Switching to the game's window is no reason to send half a number.
        if (dirty && document.hasFocus()) send(true);
        held = false;
        draw();
    };
    node.onkeydown = event => {
        const direction = type.editor === 'number' && type.kind !== 'Decimal' && { ArrowUp: 1, ArrowDown: -1 }[event.key];
        if (event.isComposing) return;
        if (event.key === 'Escape') release();
        else if (event.key === 'Enter' && !event.shiftKey) dirty ? send() : release();
        else if (direction && editable) step(direction * (event.shiftKey ? 10 : event.altKey ? 0.1 : 1));
        else return void (held = true);
        event.preventDefault();
    };
    return { node, show(value) { live = value; draw(); } };
}

/** A checkbox that keeps what the user chose until `commit` has settled, and then shows the live value again. */
export function checkbox({ label, editable, commit }) {
    let [live, sending] = [false, 0];
    const node = el('input', { type: 'checkbox', disabled: !editable, 'aria-label': label });
    function show(value) {
        live = value;
        if (!sending) [node.checked, node.indeterminate] = [value === true, value === null];
    }
    node.onchange = async () => {
        const checked = node.checked;
        sending++;
        await commit(() => checked);
        sending--;
        show(live);
    };
    return { node, show };
}

/** A value that has no name is typed as a number, or as the names of its flags with commas between them. */
function enumField(type, options) {
    const names = Object.keys(type.values);
    const choice = el('select', { disabled: !options.editable, 'aria-label': options.label });
    const number = textField(type, { ...options, label: `${options.label} as a number` });
    reconcile(choice, [...names, ''], name => name, name => ({ node: el('option', { value: name }, name || 'Number…') }));
    let [live, shown, choosing] = [undefined, undefined, false];
    function show(value) {
        const isNamed = names.includes(live = value);
        number.show(isNamed ? type.values[value] : value);
        if (value === shown || choosing || number.node === document.activeElement) return;
        [shown, choice.value, number.node.hidden] = [value, isNamed ? value : '', isNamed];
    }
    choice.onchange = async () => {
        const name = choice.value;
        number.node.hidden = name !== '';
        if (!name) return;
        choosing = true;
        await options.commit(() => name);
        [shown, choosing] = [undefined, false];
        show(live);
    };
    return { node: el('span', { className: 'inline' }, choice, number.node), show };
}

/** The entity's name is fetched once the handle has stayed for an update, and again now and then. */
function entityField(type, options) {
    const [field, link] = [textField(type, options), el('a', { className: 'text', title: 'Inspect this entity' })];
    field.node.title = 'A name, #index or index:generation';
    let [shown, updates] = [undefined, 0];
    async function name(handle) {
        const label = await get(`/entities/${handle}`, { limit: 0 }).then(({ data }) => labelOf(data), error => isGone(error) ? 'despawned' : '');
        if (handle === shown) setText(link, `→ ${label}`);
    }
    return {
        node: el('span', { className: 'inline' }, field.node, link),
        show(value) {
            field.show(value);
            if (value !== shown) [shown, updates, link.href, link.hidden, link.textContent] = [value, 0, addressOf(value), value === null, '→'];
            else if (value !== null && updates++ % 25 === 0) name(value);
        },
    };
}

export function field(type, options) {
    if (type.kind === 'Opaque') return { node: el('span', { className: 'note' }, 'opaque'), show() {} };
    if (type.kind === 'Bool') return checkbox(options);
    return ({ Enum: enumField, Entity: entityField }[type.kind] ?? textField)(type, options);
}
