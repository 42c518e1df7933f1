// The page keeps the user's place, and shows what matters in any window.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { becomes, field, inspect, isInView, labels, open, startArena, startBrowser, state, title, updates } from './support.js';

const [browser, arena] = await Promise.all([startBrowser(), startArena()]);
after(() => Promise.all([browser.close(), arena.stop()]));

const NARROW = { width: 700, height: 600 };
const selected = page => page.locator('#tree [aria-selected=true] .label');
const focused = page => page.evaluate(() => document.activeElement.id || document.activeElement.ariaLabel);
const place = async page => [await selected(page).allTextContents(), await isInView(selected(page)), await focused(page), await page.inputValue('#name')];

test('the tree opens to an entity that is followed or reloaded, and the focus and the search stay', async t => {
    const page = await open(t, browser, arena);
    await page.locator('#tree').getByText('Beta').click();
    await page.getByRole('link', { name: 'Scout' }).click();
    await becomes(() => place(page), [['Scout'], true, 'tree', '']);
    await page.reload();
    await becomes(() => place(page), [['Scout'], true, 'tree', '']);

    await inspect(page, 'Beta');
    await page.selectOption('#with', { label: 'Orders' });
    await page.getByRole('link', { name: 'Scout' }).click();
    await becomes(() => place(page), [['Scout'], true, 'tree', 'Beta']);
    await page.focus('#name');
    await page.reload();
    await becomes(() => place(page), [['Scout'], true, 'name', 'Beta']);
    assert.deepEqual([await page.textContent('#terms'), (await labels(page)).at(-1)], ['Orders ×', 'Beta']);
});

test('an archetype leads to exactly its entities, in view', async t => {
    const orders = (await arena.get('schema')).components.find(({ name }) => name === 'Orders').id;
    await arena.call(`entities/1/components/${orders}`, { method: 'PUT', body: '{"value": {}}' });
    const page = await open(t, browser, arena, NARROW);

    await page.locator('#archetypes').getByRole('button', { name: 'Orders', exact: true }).click();

    await becomes(() => labels(page), ['Beta']);
    assert.equal(await isInView(page.locator('#tree .label')), true);
});

test('25 systems show their tiers and sort by any column, and the state stays in view in a narrow window', async t => {
    const page = await open(t, browser, arena, NARROW);
    const names = () => page.locator('#systems tbody label').allTextContents();
    const sort = name => page.locator('#systems thead').getByRole('button', { name }).click();

    await sort('ms/frame');
    await becomes(async () => (await names())[0], 'System 17');
    await sort('System');
    await sort('System');
    assert.deepEqual((await names()).slice(0, 2), ['System 25', 'System 24']);
    await sort('System');
    assert.deepEqual([(await names())[0], (await names()).length], ['Count', 25]);

    const tiers = await page.locator('#systems tbody td:nth-child(3)').allTextContents();
    assert.match(tiers.slice(0, 2).join(), /^Delegate,(Inlined|Vector)$/);

    await page.locator('#archetypes').scrollIntoViewIfNeeded();
    assert.deepEqual([await page.evaluate(() => scrollY > 300), await isInView(page.locator('#state'))], [true, true]);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), true);
});

test('Pause holds the frames, Step runs one, and a game that pauses itself shows as paused too', async t => {
    const page = await open(t, browser, arena);
    await page.click('#pause');
    await becomes(() => state(page), 'Paused');
    const frame = await arena.frame();

    await page.click('#step');
    await becomes(() => page.textContent('#frame'), (frame + 1).toLocaleString('en-US'));
    assert.deepEqual([await arena.frame(), (await arena.component('Alpha', 'Diary')).Frames], [frame + 1, frame + 1]);
    await page.getByRole('button', { name: 'Resume' }).click();
    await updates(page, 1);

    await arena.tell('poll');
    await becomes(async () => [await state(page), await page.textContent('#pause')], ['Paused', 'Pause']);
    await arena.tell('run');
    await becomes(() => state(page), 'Live');
});

test('after a restart that spawns in another order, the selection is found by its name or dropped', async t => {
    const [named, unnamed] = [await open(t, browser, arena), await open(t, browser, arena)];
    await inspect(named, 'Alpha');
    await unnamed.locator('#tree').getByText('#3', { exact: true }).click();
    await becomes(() => title(unnamed), ['#3']);

    await arena.stop();
    const again = await startArena('--reversed', '--port', new URL(arena.address).port);
    t.after(again.stop);

    await becomes(() => named.locator('.sheet > header :is(h3, code)').allTextContents(), ['Alpha', '2:1']);
    await field(named, 'Diary.Title').waitFor();
    await unnamed.getByText('an earlier run').waitFor();
    assert.deepEqual(await title(unnamed), []);
});
