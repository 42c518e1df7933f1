// The bar at the top: whether the program runs and answers, its figures, pause and step, and the dialog for the token.

import { hasToken, request, setToken, stringify } from './api.js';
import { count, find, setText, toast } from './dom.js';

const STATES = {
    live: ['Live'],
    paused: ['Paused'],
    silent: ['Not answering', 'The program calls neither Progress nor Poll, as at a breakpoint. These are the last values seen.'],
    disconnected: ['Disconnected', 'The program has ended or closed its explorer. This page reconnects when it is back.'],
    locked: ['Token needed'],
};

/** The frame numbers of the last second or so. */
let recent = [];

export const allowsWrites = () => document.body.classList.contains('writable');

export function setState(state) {
    const [label, explanation] = STATES[state];
    document.body.dataset.state = state;
    setText(find('#state'), label);
    setText(find('#banner'), explanation ?? '');
    find('#banner').hidden = !explanation;
    if (state !== 'live' && state !== 'paused') {
        recent = [];
        setText(find('#rate'), '–');
    }
}

export function showStats(stats) {
    const now = performance.now();
    recent.push({ time: now, frame: stats.frame });
    while (recent.length > 2 && now - recent[1].time > 1000) recent.shift();
    const [seconds, frames] = [(now - recent[0].time) / 1000, stats.frame - recent[0].frame];
    // A program that never calls Progress stays at frame 0, and is not paused for that.
    setState(stats.paused || (frames === 0 && seconds > 0.9 && stats.frame > 0) ? 'paused' : 'live');
    setText(find('#pause'), stats.paused ? 'Resume' : 'Pause');
    find('#pause').onclick = () => request('PUT', '/playback', {}, stringify({ paused: !stats.paused })).catch(toast);
    document.title = `${stats.name} · Ferrecs explorer`;
    document.body.classList.toggle('writable', stats.allowWrites);
    find('#read-only').hidden = stats.allowWrites;
    setText(find('#world'), stats.name);
    setText(find('#frame'), count(stats.frame));
    setText(find('#rate'), seconds > 0 && frames >= 0 ? count(Math.round(frames / seconds)) : '–');
    setText(find('#entity-count'), count(stats.entities));
    setText(find('#archetype-count'), count(stats.archetypes));
}

find('#step').onclick = () => request('POST', '/playback/step').catch(toast);

/** Settles once the user has given a token. */
export function askForToken() {
    const [dialog, form] = [find('#token-dialog'), find('#token-dialog form')];
    setState('locked');
    setText(form.querySelector('.error'), hasToken() ? 'The program did not accept that token.' : '');
    form.reset();
    dialog.showModal();
    form.onsubmit = event => {
        event.preventDefault();
        setToken(form.elements.token.value.trim());
        dialog.close();
    };
    return new Promise(resolve => dialog.onclose = resolve);
}
