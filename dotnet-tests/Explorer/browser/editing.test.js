// What the page does with edits that are wrong, late or repeated.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { becomes, enter, field, inspect, open, startArena, startBrowser, startDemo, state, title, updates } from './support.js';

const [browser, demo, arena] = await Promise.all([startBrowser(), startDemo('--particles', '60'), startArena()]);
after(() => Promise.all([browser.close(), demo.stop(), arena.stop()]));

const alerted = (page, text) => page.getByRole('alert').getByText(text).waitFor();
const handleOf = item => `${item.index}:${item.generation}`;

async function editJson(page, name, change) {
    const text = page.getByRole('article', { name, exact: true }).getByLabel('The value as JSON');
    await text.fill(change(await text.inputValue()));
    await page.keyboard.press('Control+Enter');
}

test('a reference refuses an entity that is not alive, and takes a name or an index', async t => {
    const page = await open(t, browser, demo);
    const goal = async () => (await demo.component('Visitor 1', 'Visitor')).Goal;
    await inspect(page, 'Visitor 1');

    await enter(page, 'Visitor.Goal', '999999:1');
    await alerted(page, 'No living entity is "999999:1"');
    assert.equal(await goal(), handleOf(await demo.entity('East spray')));

    await enter(page, 'Visitor.Goal', 'West spiral');
    await becomes(goal, handleOf(await demo.entity('West spiral')));
    const jet = await demo.entity('Great jet');
    await enter(page, 'Visitor.Goal', `#${jet.index}`);
    await becomes(goal, handleOf(jet));
});

test('a double-click on × removes one component, which can be undone', async t => {
    const page = await open(t, browser, demo);
    await inspect(page, 'East spray');
    const components = async () => (await demo.entity('East spray')).components.map(({ name }) => name.split('.').at(-1));
    const [position, { x, y }] = [await demo.component('East spray', 'Position'), await field(page, 'Remove Position').boundingBox()];

    // The second click comes once the next component has moved under the pointer.
    await page.mouse.click(x + 5, y + 5);
    await field(page, 'Remove Position').waitFor({ state: 'detached' });
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await updates(page, 2);
    assert.deepEqual(await components(), ['Nozzle', 'Flow']);

    await page.click('#undo');
    await becomes(() => demo.component('East spray', 'Position'), position);
});

test('a number in a vector is rounded with its exponent, and is exact in focus', async t => {
    const page = await open(t, browser, demo);
    const wind = field(page, 'Weather.Wind.Z');

    await enter(page, 'Weather.Wind.Z', '-4.371139e-8');
    await wind.blur();

    await becomes(() => wind.inputValue(), '-4.371e-8');
    assert.equal(await wind.evaluate(node => node.scrollWidth <= node.clientWidth), true);
    await wind.focus();
    assert.equal(await wind.inputValue(), '-4.371139e-8');
});

test('a misspelt field, a number that an enum lacks and a decimal comma each get a message', async t => {
    const page = await open(t, browser, demo);
    await inspect(page, 'West spiral');

    await field(page, 'Nozzle as JSON').click();
    await editJson(page, 'Nozzle', text => text.replace('"Speed"', '"Sped"'));
    await alerted(page, 'has no field "Sped". The nearest known name is "Speed"');
    await page.keyboard.press('Escape');

    await field(page, 'Nozzle.Pattern').selectOption('');
    await enter(page, 'Nozzle.Pattern as a number', '7');
    await alerted(page, 'has no value 7');
    await page.keyboard.press('Escape');

    await page.fill('#name', 'spray');
    await page.locator('#tree').getByText('East spray').waitFor();
    await field(page, 'Nozzle.Speed').fill('9,5');
    await page.locator('#tree').getByText('East spray').click();
    await alerted(page, 'Nozzle was not changed. “9,5” is no number');
    await field(page, 'Weather.Gravity').fill('9,5');
    await page.click('#name');
    await becomes(() => field(page, 'Weather.Gravity').inputValue(), '9.81');

    assert.deepEqual(await demo.component('West spiral', 'Nozzle'), { Open: true, Pattern: 'Spiral', Speed: 10, Share: 0.2 });
});

test('the demo outlives a cleared goal, a despawned fountain and a visitor made of blanks', async t => {
    const page = await open(t, browser, demo);
    const visits = async name => (await demo.component(name, 'Visitor')).Visits > 0;

    await inspect(page, 'Visitor 2');
    await enter(page, 'Visitor.Goal', '');
    await becomes(() => visits('Visitor 2'), true);

    await inspect(page, 'Great jet');
    page.once('dialog', dialog => dialog.accept());
    await page.click('#despawn');
    await becomes(() => visits('Visitor 3'), true);

    await demo.call('entities', { method: 'POST', body: '{"name": "Newcomer"}' });
    await inspect(page, 'Newcomer');
    for (const label of ['Visitor', 'Position', 'Pace']) {
        await field(page, 'Add a component').selectOption({ label });
        await field(page, `Remove ${label}`).waitFor();
    }
    await becomes(() => visits('Newcomer'), true);
});

test('a field, or JSON that has been open for a while, changes only what was edited, in the same instance', async t => {
    const page = await open(t, browser, arena);
    const diary = async () => {
        const response = await arena.call('entities/1');
        const { Frames, ...rest } = (await response.json()).components.find(({ name }) => name === 'Diary').value;
        return { framesLost: response.headers.get('X-World-Frame') - Frames, ...rest };
    };
    await inspect(page, 'Alpha');
    assert.equal(await field(page, 'Diary.Edition').inputValue(), '1.2');

    await enter(page, 'Diary.Title', 'Log');
    await enter(page, 'Diary.Edition', '3.4');
    await becomes(diary, { framesLost: 0, Title: 'Log', Marks: [1, 2], Edition: '3.4' });
    await updates(page, 1);
    await field(page, 'Diary as JSON').click();
    await updates(page, 2);
    await editJson(page, 'Diary', text => JSON.stringify({ ...JSON.parse(text), Marks: [1, 2, 3] }));

    await becomes(diary, { framesLost: 0, Title: 'Log', Marks: [1, 2, 3], Edition: '3.4' });
});

test('two types with one short name are told apart', async t => {
    const page = await open(t, browser, arena);
    await inspect(page, 'Alpha');

    assert.deepEqual((await page.locator('.sheet .card h3').allTextContents()).sort(), ['Diary', 'Land+Speed', 'Sea+Speed']);
    assert.equal(await field(page, 'Sea+Speed.Value').inputValue(), '2');
});

test('at a breakpoint, Spawn shows that it waits, and Cancel spawns nothing', async t => {
    const page = await open(t, browser, arena);
    const [before, waiting] = [(await arena.get('stats')).entities, async () => (await arena.call('health')).headers.get('X-Waiting')];
    await page.click('#spawn');
    await arena.tell('break');
    await becomes(() => state(page), 'Not answering');
    const pageAlone = await waiting();

    await page.locator('[name=spawn]').dblclick();
    await page.getByText('Waiting for the program').waitFor();
    await becomes(waiting, `${Number(pageAlone) + 1}`);
    await page.click('[name=cancel]');
    await becomes(async () => await waiting() <= pageAlone, true);
    await arena.tell('run');

    await becomes(() => state(page), 'Live');
    assert.deepEqual([(await arena.get('stats')).entities, await title(page)], [before, []]);
});

test('a switch that is flipped while disconnected gets a message, and flips back', async t => {
    const page = await open(t, browser, arena);
    const toggle = page.getByRole('switch', { name: 'Count' });
    await toggle.waitFor();
    await arena.stop();
    await becomes(() => state(page), 'Disconnected');

    await toggle.click();

    await alerted(page, 'The program does not answer');
    await becomes(() => toggle.isChecked(), true);
});
