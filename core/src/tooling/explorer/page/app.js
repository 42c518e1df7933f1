// Starts the page, and keeps its panes up to date while the tab is in view.

import { ApiError, get, request, run, setRun } from './api.js';
import { refreshArchetypes } from './archetypes.js';
import { el, find, toast } from './dom.js';
import { refreshInspector } from './inspector.js';
import { refreshResources } from './resources.js';
import { loadSchema } from './schema.js';
import { refreshChoices, restoreSearch } from './search.js';
import { checkSelection } from './selection.js';
import { askForToken, setState, showStats } from './status.js';
import { refreshSystems } from './systems.js';
import { refreshTree, revealSelection } from './tree.js';

const TICK_MS = 200;
const SILENT_AFTER_MS = 1500;

/** Each pane, and how many ticks lie between its updates. One that scans the world asks less often as that grows. */
const panes = stats => [
    [refreshInspector, 1],
    [refreshSystems, 1],
    [refreshResources, 1],
    [refreshTree, 5 * Math.ceil((stats.entities + 1) / 250_000)],
    [refreshArchetypes, 5 * Math.ceil((stats.archetypes + 1) / 10_000)],
    [refreshChoices, 25],
];

let ticks = 0;

/** Finds the user's place again, as it was before a reload or a restart. */
async function resume(started) {
    await loadSchema();
    setRun(started);
    restoreSearch();
    await checkSelection();
    await Promise.all([revealSelection(), refreshInspector()]);
    const focused = sessionStorage.getItem('focus');
    if (focused && document.activeElement === document.body) find(focused)?.focus();
}

addEventListener('pagehide', () => {
    const { id, ariaLabel } = document.activeElement;
    sessionStorage.setItem('focus', id ? `#${id}` : ariaLabel ? `[aria-label="${CSS.escape(ariaLabel)}"]` : '');
});

async function tick() {
    const { data: stats } = await get('/stats');
    if (run !== undefined && run !== stats.started) return new Promise(() => location.reload());
    showStats(stats);
    if (run === undefined) await resume(stats.started);
    const due = panes(stats).filter(([, period]) => ticks % period === 0);
    ticks++;
    await Promise.all(due.map(([refresh]) => refresh()));
}

async function keepUp() {
    for (;;) {
        if (document.hidden) await new Promise(resolve => document.addEventListener('visibilitychange', resolve, { once: true }));
        const watchdog = setTimeout(setState, SILENT_AFTER_MS, 'silent');
        const error = await tick().then(() => null, error => error);
        clearTimeout(watchdog);
        if (error?.status === 401) await askForToken();
        else if (error?.status === 0) setState('disconnected');
        else if (error?.status === 503) setState('silent');
        else if (error instanceof ApiError) toast(error);
        else if (error) reportError(error);
        await new Promise(resolve => setTimeout(resolve, error && error.status !== 401 ? 1000 : TICK_MS));
    }
}

document.documentElement.style.colorScheme = localStorage.getItem('theme') ?? '';
find('#theme').onclick = () => {
    const style = document.documentElement.style;
    const isDark = style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
    localStorage.setItem('theme', style.colorScheme = isDark ? 'light' : 'dark');
};

find('#save').onclick = () => request('GET', '/scene').then(({ text }) => {
    const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
    el('a', { href, download: 'scene.json' }).click();
    setTimeout(URL.revokeObjectURL, 60_000, href);
}, toast);

for (const fold of document.querySelectorAll('.fold')) {
    fold.onclick = () => fold.setAttribute('aria-expanded', !fold.closest('.pane').classList.toggle('folded'));
}

// A pane that updates itself after a click leaves a lost connection for the next tick to report.
addEventListener('unhandledrejection', event => event.reason instanceof ApiError && event.preventDefault());

keepUp();
