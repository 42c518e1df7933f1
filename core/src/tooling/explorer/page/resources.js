// The world's resources, each as a card.

import { get, latest, request, stringify } from './api.js';
import { card } from './card.js';
import { find, isFolded, reconcile } from './dom.js';
import { componentName, learn } from './schema.js';

const fetchAll = async () => (await get('/resources', { limit: 1000 })).data;

const sourceOf = ({ id }) => ({
    read: async () => (await fetchAll()).find(entry => entry.id === id),
    send: (method, body) => request(method, `/resources/${id}`, {}, stringify(body)),
    refresh,
});

const refresh = latest(async () => {
    const entries = await fetchAll();
    await learn(entries.map(entry => entry.id));
    return entries;
}, entries => reconcile(find('#resources .content'), entries, entry => `${entry.id} ${componentName(entry.id)}`, entry => card(entry, sourceOf(entry))));

export const refreshResources = () => isFolded(find('#resources')) || refresh();
