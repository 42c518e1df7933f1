// The stacked chart of system times. A sample is a Map from a system's id to its milliseconds per frame.

import { find, reconcile, setText } from './dom.js';

/** The most samples that fill the chart's width, and the fewest. */
export const SAMPLES = 150;
const FEWEST = 25;
let steps = FEWEST - 1;

const [figure, bands, cursor] = [find('#chart'), find('#chart g'), find('#chart line')];

/** How many samples before the newest the pointer is, or null if it is elsewhere. */
export let pointed = null;

export const colourOf = id => `var(--series-${id % 8})`;

export const sum = numbers => [...numbers].reduce((total, number) => total + number, 0);

/** A round number at or above `value`, whose half is round too. */
function ceiling(value) {
    const unit = 10 ** Math.floor(Math.log10(Math.max(value, 0.001)));
    return Number(([1, 1.5, 2, 3, 4, 6, 8, 10].find(step => step * unit >= value) * unit).toPrecision(2));
}

function band({ id }) {
    const node = document.createElementNS(figure.firstElementChild.namespaceURI, 'polygon');
    node.style.fill = colourOf(id);
    return {
        node,
        show({ points, faint }) {
            node.setAttribute('points', points);
            node.classList.toggle('faint', faint);
        },
    };
}

/** Stacks the systems in the order of `ids`. If one is `picked`, the others are faint. */
export function drawChart(samples, ids, picked) {
    const top = ceiling(Math.max(0, ...samples.map(sample => sum(sample.values()))));
    steps = Math.max(samples.length, FEWEST) - 1;
    const xOf = place => (100 * (1 - (samples.length - 1 - place) / steps)).toFixed(2);
    const edge = heights => heights.map((height, place) => `${xOf(place)},${(100 - 100 * height / top).toFixed(2)}`);
    let floor = samples.map(() => 0);
    const layers = ids.map(id => {
        const below = floor;
        floor = below.map((height, place) => height + (samples[place].get(id) ?? 0));
        return { id, points: [...edge(floor), ...edge(below).reverse()].join(' '), faint: picked !== null && picked !== id };
    });
    reconcile(bands, layers, layer => layer.id, band);
    figure.querySelectorAll('.scale').forEach((label, half) => setText(label, `${top / (half + 1)} ms`));
    const x = pointed === null ? -10 : xOf(samples.length - 1 - pointed);
    ['x1', 'x2'].forEach(name => cursor.setAttribute(name, x));
}

/** Calls `moved` whenever `pointed` may have changed. */
export function onPointer(moved) {
    figure.onpointermove = event => {
        const { right, width } = figure.getBoundingClientRect();
        pointed = Math.max(0, Math.round((right - event.clientX) / width * steps));
        moved();
    };
    figure.onpointerleave = () => {
        pointed = null;
        moved();
    };
}
