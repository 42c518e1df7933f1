// The archetypes, the largest first, with how full they are and the memory of their columns.

import { get, latest } from './api.js';
import { sum } from './chart.js';
import { count, el, find, isFolded, lastOffset, pager, reconcile, setText } from './dom.js';
import { componentName, learn } from './schema.js';
import { searchArchetype } from './search.js';
import { labelOf } from './selection.js';

const PAGE = 100;
let offset = 0;

const paging = pager(PAGE, wanted => {
    offset = wanted;
    refresh();
});
find('#archetypes footer').append(paging.node);

function size(bytes) {
    const power = Math.min(3, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
    return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

function describe({ components, tags, isA }) {
    const names = components.map(({ id, target, link }) => componentName(id) + (target ? ` → ${labelOf(target)}` : link ? ' (link)' : ''));
    return [...names, ...tags.map(tag => `“${tag}”`), ...(isA ? [`is a ${labelOf(isA)}`] : [])].join(', ') || 'No components';
}

function row({ id }) {
    const name = el('button', { className: 'plain', title: 'List its entities', onclick: () => searchArchetype(id, name.textContent) });
    const [entities, fill, memory] = [el('td', { className: 'number' }), el('progress'), el('td', { className: 'number' })];
    const node = el('tr', {}, el('td', {}, name), entities, el('td', {}, fill), memory);
    return {
        node,
        show(archetype) {
            setText(name, describe(archetype));
            setText(entities, count(archetype.entities));
            setText(memory, size(archetype.bytes));
            fill.value = archetype.entities / (archetype.capacity || 1);
            fill.title = memory.title = `Room for ${count(archetype.capacity)} rows of ${archetype.rowBytes} bytes`;
            node.classList.toggle('inactive', archetype.entities === 0);
        },
    };
}

const refresh = latest(async () => {
    const answer = await get('/archetypes', { offset, limit: PAGE });
    await learn(answer.data.flatMap(archetype => archetype.components.map(({ id }) => id)));
    return answer;
}, ({ data, total }) => {
    offset = Math.min(offset, lastOffset(total, PAGE));
    reconcile(find('#archetypes tbody'), data, archetype => archetype.id, row);
    paging.show({ offset, total });
    setText(find('#archetypes .summary'), size(sum(data.map(archetype => archetype.bytes))) + (total > PAGE ? ' on this page' : ''));
});

export const refreshArchetypes = () => isFolded(find('#archetypes')) || refresh();
