import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { becomes, field, inspect, labels, open, startBrowser, startDemo, state, title, updates } from './support.js';

const [browser, demo] = await Promise.all([startBrowser(), startDemo()]);
after(() => Promise.all([browser.close(), demo.stop()]));

const ROOTS = ['Fountains', 'Visitors', 'Stroller', '<b>Sign</b>'];

test('the search finds entities by name, component and index', async t => {
    const page = await open(t, browser, demo);
    await becomes(() => labels(page), ROOTS);

    await page.keyboard.press('/');
    await page.keyboard.type('ST SP');
    await becomes(() => labels(page), ['East spray', 'West spiral']);
    await page.keyboard.press('Escape');
    await page.selectOption('#with', { label: 'Knows' });
    await becomes(() => labels(page), ['Visitor 3', 'Visitor 6']);
    await page.click('#terms button');
    await page.fill('#name', `#${(await demo.entity('Great jet')).index}`);
    await becomes(() => labels(page), ['Great jet']);
    await page.fill('#name', 'nobody');
    await becomes(() => labels(page), []);
});

test('the keyboard walks the tree and turns its pages', async t => {
    const page = await open(t, browser, demo);
    await becomes(() => labels(page), ROOTS);

    await page.focus('#tree');
    await page.keyboard.press('ArrowDown');
    await becomes(() => title(page), ['Fountains']);
    await page.keyboard.press('ArrowRight');
    await becomes(async () => (await labels(page))[1], 'Great jet');
    await page.keyboard.press('ArrowDown');
    await becomes(() => title(page), ['Great jet']);
    await page.keyboard.press('ArrowRight');
    await becomes(async () => (await labels(page)).length, ROOTS.length + 3 + 100);
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('PageDown');
    await becomes(async () => (await page.textContent('#tree .pager span')).split(' of ')[0], '101–200');
});

test('an edit reaches the world, and live updates leave what is being typed alone', async t => {
    const page = await open(t, browser, demo);
    await inspect(page, 'Visitor 1');
    const [x, y] = [field(page, 'Position.Value.X'), field(page, 'Position.Value.Y')];

    await x.fill('12');
    const z = await field(page, 'Position.Value.Z').inputValue();
    await updates(page, 3);
    await page.keyboard.type('345.5');
    assert.equal(await x.inputValue(), '12345.5');
    assert.notEqual(await field(page, 'Position.Value.Z').inputValue(), z);
    await page.keyboard.press('Enter');
    await becomes(async () => Math.round((await demo.component('Visitor 1', 'Position')).Value.X / 100), 123);

    await y.fill('77');
    await page.keyboard.press('Escape');
    assert.equal(await y.inputValue(), '0');

    await inspect(page, 'East spray');
    await field(page, 'Nozzle.Pattern').selectOption('Spiral');
    await field(page, 'Nozzle.Open').uncheck();
    await field(page, 'Nozzle.Speed').press('Shift+ArrowUp');
    await becomes(() => demo.component('East spray', 'Nozzle'), { Open: false, Pattern: 'Spiral', Speed: 18, Share: 0.3 });
});

test('a refused value stays in its field with the reason', async t => {
    const page = await open(t, browser, demo);
    const particles = field(page, 'Playback.Particles');

    await particles.fill('99999999999');
    await particles.press('Enter');

    await page.getByRole('alert').getByText('2147483647').waitFor();
    await updates(page, 2);
    assert.deepEqual([await particles.inputValue(), await particles.getAttribute('aria-invalid')], ['99999999999', 'true']);
    assert.equal((await demo.resource('Playback')).Particles, 2000);
});

test('markup in names, tags and string fields shows as text', async t => {
    const markup = '<img src="/health" onerror="document.title=1"><script>document.title=2</script>';
    const page = await open(t, browser, demo);
    await inspect(page, '<b>Sign</b>');
    assert.equal(await page.textContent('.tag'), '<i>rich text</i>');
    assert.equal(await field(page, 'Sign.Heading').inputValue(), '<u>Welcome</u> to the park');
    await page.locator('#archetypes').getByText('Sign, “<i>rich text</i>”').waitFor();

    await field(page, 'Sign.Rules.1').fill(`</textarea>${markup}`);
    await page.keyboard.press('Enter');
    await becomes(async () => (await demo.component('<b>Sign</b>', 'Sign')).Rules, ['No swimming', `</textarea>${markup}`]);
    await page.click('#spawn');
    await page.fill('[name=called]', markup);
    await page.check('[name=below]');
    await page.keyboard.press('Enter');

    await becomes(() => labels(page), ['<b>Sign</b>', markup]);
    await becomes(() => page.locator('.sheet > header h3, .facts a').allTextContents(), [markup, '<b>Sign</b>']);
    assert.equal(await page.locator('main :is(b, i, u, img, script)').count(), 0);
    assert.equal(await page.title(), 'Fountain park · Ferrecs explorer');
});

test('components are added, replaced as JSON and removed, and a despawned entity says so', async t => {
    await demo.call('entities', { method: 'POST', body: '{"name": "Notice", "parent": 1}' });
    const page = await open(t, browser, demo);
    await inspect(page, 'Notice');

    await field(page, 'Add a component').selectOption({ label: 'Sign' });
    await field(page, 'Sign as JSON').click();
    await page.locator('.sheet .json textarea').fill('{"Heading": "Wet floor", "Rules": ["Walk"]}');
    await page.keyboard.press('Control+Enter');
    await becomes(() => demo.component('Notice', 'Sign'), { Heading: 'Wet floor', Rules: ['Walk'] });
    await field(page, 'Remove Sign').click();
    await becomes(() => page.locator('.sheet .card').count(), 0);

    page.once('dialog', dialog => dialog.accept());
    await page.click('#despawn');
    await page.getByText('This entity is despawned.').waitFor();
    assert.deepEqual(await demo.get('entities?name=Notice'), []);
});

test('the chart has a band for each system, which a switch flattens', async t => {
    const page = await open(t, browser, demo);
    // A band's outline runs along its top and back along its bottom, so the newest sample is in the middle.
    const thickness = () => page.locator('#chart polygon').evaluateAll(bands => bands.map(({ points }) =>
        points.length < 6 ? NaN : points[points.length / 2].y - points[points.length / 2 - 1].y));
    await becomes(async () => (await thickness()).length === 5 && (await thickness())[1] > 0, true);

    await page.getByRole('switch', { name: 'Apply forces' }).uncheck();

    await becomes(async () => (await thickness())[1], 0);
    assert.deepEqual((await demo.get('systems')).filter(system => !system.enabled).map(system => system.name), ['Apply forces']);
});

test('an archetype shows its memory and leads to its entities', async t => {
    const page = await open(t, browser, demo);
    assert.match(await page.locator('#archetypes tbody tr').first().textContent(), /^Position, Velocity, Lifetime[\d,]+\.\d KiB$/);

    // The great jet has these components too, but a tag puts it in another archetype.
    await page.getByRole('button', { name: 'Position, Nozzle, Flow', exact: true }).click();

    await becomes(() => labels(page), ['East spray', 'West spiral']);
});

test('the theme follows the system until it is switched', async t => {
    const page = await open(t, browser, demo);
    const isDark = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor.match(/\d+/)[0] < 128);
    assert.equal(await isDark(), false);
    await page.emulateMedia({ colorScheme: 'dark' });
    assert.equal(await isDark(), true);

    await page.click('#theme');
    await page.reload();

    assert.equal(await isDark(), false);
});

test('the page asks for a token, offers no edit when read-only, and outlasts a restart', async t => {
    const guarded = await startDemo('--token', 's3cret', '--read-only');
    t.after(guarded.stop);
    const page = await open(t, browser, guarded);
    const enter = async token => {
        await page.fill('[name=token]', token);
        await page.keyboard.press('Enter');
    };

    await enter('wrong');
    await page.getByText('did not accept').waitFor();
    await enter('s3cret');
    await inspect(page, 'Great jet');
    assert.deepEqual([await page.isVisible('#read-only'), await page.isVisible('#spawn'), await page.isVisible('#despawn')], [true, false, false]);
    assert.equal(await field(page, 'Nozzle.Speed').isEditable(), false);
    assert.equal(await page.getByRole('switch', { name: 'Move' }).isEnabled(), false);

    await guarded.stop();
    await becomes(() => state(page), 'Disconnected');
    const again = await startDemo('--port', new URL(guarded.address).port);
    t.after(again.stop);
    await becomes(() => field(page, 'Nozzle.Speed').isEditable(), true);
});
