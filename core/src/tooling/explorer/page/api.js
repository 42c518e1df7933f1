// Requests to the explorer's routes.

/** A refusal. Its status is 0 if nothing answered. */
export class ApiError extends Error {
    constructor(status, message) {
        super(message);
        this.status = status;
    }
}

/** The token lasts as long as the tab. */
export const setToken = token => sessionStorage.setItem('token', token);
export const hasToken = () => sessionStorage.getItem('token') !== null;

/** When this run of the program started. In another run, the same numbers mean other entities and types. */
export let run;
export const setRun = started => run = started;

/** As JSON.stringify, but it keeps the sign of -0. */
export function stringify(value, indent) {
    const mark = `-0 ${Math.random()}`;
    return JSON.stringify(value, (_, part) => Object.is(part, -0) ? mark : part, indent)?.replaceAll(`"${mark}"`, '-0');
}

/** `body` is JSON text. Parameters that are undefined or empty are left out. `signal` withdraws the request. */
export async function request(method, path, parameters = {}, body = undefined, signal = undefined) {
    const all = { ...parameters, started: method === 'GET' ? undefined : run };
    const query = new URLSearchParams(Object.entries(all).filter(([, value]) => (value ?? '') !== ''));
    const headers = {
        ...(hasToken() && { Authorization: `Bearer ${sessionStorage.getItem('token')}` }),
        ...(body && { 'Content-Type': 'application/json' }),
    };
    const lost = () => { throw new ApiError(0, 'The program does not answer. Start it again.'); };
    const response = await fetch(query.size ? `${path}?${query}` : path, { method, headers, body, signal }).catch(lost);
    const text = await response.text().catch(lost);
    if (!response.ok) throw new ApiError(response.status, text ? JSON.parse(text).error : response.statusText);
    const number = name => JSON.parse(response.headers.get(name));
    return { text, total: number('X-Total-Count'), frame: number('X-World-Frame'), position: number('X-Position') };
}

export async function get(path, parameters) {
    const { text, ...rest } = await request('GET', path, parameters);
    return { data: JSON.parse(text), ...rest };
}

/** Whether the error says that an entity is despawned. */
export const isGone = error => error.status === 404 || error.status === 409;

/** Wraps `load` so that `show` never gets an answer that a later call has overtaken. */
export function latest(load, show) {
    let issued = 0;
    return async () => {
        const ticket = ++issued;
        const loaded = await load();
        if (ticket === issued) show(loaded);
    };
}
