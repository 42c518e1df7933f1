// The world's resources, each as a card.

import { get, latest, request } from './api.js';
import { card } from './card.js';
import { find, isFolded, reconcile } from './dom.js';
import { learn } from './schema.js';

const fetchAll = async () => (await get('/resources', { limit: 1000 })).data;

const sourceOf = ({ id }) => ({
    read: async () => (await fetchAll()).find(entry => entry.id === id),
    write: json => request('PUT', `/resources/${id}`, {}, `{"value":${json}}`),
    refresh,
});

const refresh = latest(async () => {
    const entries = await fetchAll();
    await learn(entries.map(entry => entry.id));
    return entries;
}, entries => reconcile(find('#resources .content'), entries, entry => entry.id, entry => card(entry, sourceOf(entry))));

export const refreshResources = () => isFolded(find('#resources')) || refresh();
