// The systems: a switch and figures for each in a table that sorts, and the history that the chart shows.

import { get, latest, request, stringify } from './api.js';
import { SAMPLES, colourOf, drawChart, onPointer, pointed, sum } from './chart.js';
import { count, el, find, isFolded, reconcile, setText, toast } from './dom.js';
import { checkbox } from './fields.js';
import { allowsWrites } from './status.js';

/** The table shows the mean of so many samples, which is steady enough to read. */
const SMOOTHING = 5;

const [table, headings] = [find('#systems tbody'), [...document.querySelectorAll('#systems th')]];
/** `{key, sign}`, or null for the order of a frame. */
let sorting = null;
/** The ids of the rows, from the top. */
let order = [];

const samples = [];
let [systems, frame, picked] = [[], null, null];

/**
 * A sample is the mean over all the frames since the last one, so no frame goes uncounted. A program that calls
 * RunPhase counts no frames, and gets the mean over each system's runs.
 */
const refresh = latest(() => get('/systems', { limit: 1000 }), now => {
    const before = new Map(systems.map(system => [system.id, system]));
    const gain = (system, figure) => Math.max(0, system[figure] - (before.get(system.id)?.[figure] ?? 0));
    const frames = Math.max(0, now.frame - frame);
    if (frame !== null && (frames || now.data.some(system => gain(system, 'runs')))) {
        samples.push(new Map(now.data.map(system => [system.id, gain(system, 'totalMs') / (frames || gain(system, 'runs') || 1)])));
        samples.splice(0, samples.length - SAMPLES);
    }
    [systems, frame] = [now.data, now.frame];
    draw();
});

export const refreshSystems = () => isFolded(find('#systems')) || refresh();

/** Rows keep their places while the pointer is over them, so that a click hits the switch that it was aimed at. */
function sorted(timed) {
    const compare = (a, b) => typeof a === 'number' ? a - b : (a ?? '').localeCompare(b ?? '', 'en', { numeric: true });
    if (sorting && table.matches(':hover')) timed.sort((a, b) => order.indexOf(a.id) - order.indexOf(b.id));
    else if (sorting) timed.sort((a, b) => sorting.sign * compare(a[sorting.key], b[sorting.key]));
    order = timed.map(system => system.id);
    return timed;
}

/** A click sorts text from A and numbers from the largest. A second reverses that, and a third undoes it. */
function sortBy(heading) {
    const [key, first] = [heading.dataset.key, heading.classList.contains('number') ? -1 : 1];
    sorting = sorting?.key !== key ? { key, sign: first } : sorting.sign === first ? { key, sign: -first } : null;
    headings.forEach(other => other.ariaSort = other === heading && sorting ? (sorting.sign > 0 ? 'ascending' : 'descending') : null);
    draw();
}

function draw() {
    const chosen = pointed === null ? samples.slice(-SMOOTHING) : [samples.at(-1 - pointed)].filter(Boolean);
    const timed = systems.map(system => ({ ...system, ms: sum(chosen.map(sample => sample.get(system.id) ?? 0)) / (chosen.length || 1) }));
    reconcile(table, sorted(timed), system => system.id, row);
    setText(find('#systems .summary'), chosen.length ? `${sum(timed.map(system => system.ms)).toFixed(3)} ms per frame` : '');
    drawChart(samples, systems.map(system => system.id), picked);
}

function row({ id, name, phase }) {
    const commit = make => request('PUT', `/systems/${id}`, {}, stringify({ enabled: make() })).then(refresh, toast);
    const toggle = checkbox({ label: name, editable: allowsWrites(), commit });
    toggle.node.role = 'switch';
    toggle.node.style.setProperty('--colour', colourOf(id));
    const tier = el('td', { className: 'note text' });
    const figures = [0, 1, 2].map(() => el('td', { className: 'number' }));
    const pick = value => () => {
        picked = value;
        draw();
    };
    const node = el('tr', { onpointerenter: pick(id), onpointerleave: pick(null) },
        el('td', {}, el('label', {}, toggle.node, el('span', { className: 'text' }, name))), el('td', { className: 'note text' }, phase), tier, ...figures);
    return {
        node,
        show(system) {
            toggle.show(system.enabled);
            setText(tier, system.tier ?? '–');
            node.classList.toggle('inactive', !system.enabled);
            [system.entities ? count(system.entities) : '–', system.ms.toFixed(3), system.maxMs.toFixed(2)].forEach((text, place) => setText(figures[place], text));
        },
    };
}

headings.forEach(heading => heading.firstElementChild.onclick = () => sortBy(heading));
onPointer(draw);
