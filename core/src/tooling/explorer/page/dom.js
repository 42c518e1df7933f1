// Building and updating elements. Strings only ever become text nodes or attribute values.

export const find = selector => document.querySelector(selector);

/** An element with these properties. A name with a dash is an attribute. */
export function el(tag, properties = {}, ...children) {
    const node = document.createElement(tag);
    for (const [name, value] of Object.entries(properties)) {
        if (name.includes('-')) node.setAttribute(name, value);
        else node[name] = value;
    }
    node.append(...children.filter(child => child || child === ''));
    return node;
}

/** Leaves unchanged text alone, which keeps the user's selection in it. */
export function setText(node, text) {
    if (node.textContent !== text) node.textContent = text;
}

const parts = new WeakMap();

/**
 * Makes `parent` hold one node for each item. `create(item)` gives `{node, show?}`, and is called only for a new key.
 * A node that stays in order is not touched, so it keeps its focus and what is being typed into it.
 */
export function reconcile(parent, items, keyOf, create) {
    const old = parts.get(parent) ?? new Map();
    const now = new Map();
    for (const item of items) {
        const key = keyOf(item);
        now.set(key, old.get(key) ?? create(item));
        now.get(key).show?.(item);
    }
    parts.set(parent, now);
    for (const [key, part] of old) {
        if (!now.has(key)) part.node.remove();
    }
    let next = parent.firstChild;
    for (const { node } of now.values()) {
        if (node === next) next = next.nextSibling;
        else parent.insertBefore(node, next);
    }
}

/** Buttons that move through a list. `show({offset, total})` updates them, and `move(offset)` hears of a click. */
export function pager(size, move) {
    let [offset, last] = [0, 0];
    const button = (text, title, target) => el('button', { title, 'aria-label': title, onclick: () => move(target()) }, text);
    const back = [button('«', 'First page', () => 0), button('‹', 'Previous page', () => Math.max(0, offset - size))];
    const on = [button('›', 'Next page', () => offset + size), button('»', 'Last page', () => last)];
    const range = el('span');
    return {
        node: el('div', { className: 'pager' }, ...back, range, ...on),
        show(list) {
            [offset, last] = [list.offset, lastOffset(list.total, size)];
            setText(range, `${count(offset + 1)}–${count(Math.min(offset + size, list.total))} of ${count(list.total)}`);
            back.forEach(node => node.disabled = offset === 0);
            on.forEach(node => node.disabled = offset >= last);
            this.node.hidden = list.total <= size;
        },
    };
}

export const lastOffset = (total, size) => Math.max(0, Math.ceil(total / size) - 1) * size;

export const count = number => number.toLocaleString('en-US');

export const isFolded = pane => pane.classList.contains('folded');

let toastTimer;

/** Tells of an action that failed or, with `undo`, of one that can be taken back. */
export function toast({ message, undo }) {
    const [node, button] = [find('#toast'), find('#undo')];
    const close = find('#dismiss').onclick = () => node.hidden = true;
    setText(node.firstElementChild, message);
    [node.hidden, button.hidden] = [false, !undo];
    button.onclick = () => (close(), undo());
    clearTimeout(toastTimer);
    toastTimer = setTimeout(close, undo ? 60_000 : 12_000);
}
